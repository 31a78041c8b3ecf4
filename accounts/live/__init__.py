"""What every socket shares: who is behind it, the rooms that it is in, and how events reach it."""
