"""The WebSocket of a table, the room that its viewers share, and the queue of moves to save."""
