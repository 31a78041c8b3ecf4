"""What the pages' sockets share: rooms and their events, who is online, and the limits on sockets."""
