"""One duel, from its seed to its result."""
