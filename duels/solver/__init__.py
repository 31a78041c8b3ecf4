"""Perfect play: the move with the highest expected final score. NumPy only."""
