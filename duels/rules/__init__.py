"""The game itself, as immutable values and pure functions. Standard library only."""
