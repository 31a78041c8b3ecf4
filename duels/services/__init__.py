"""Everything that writes a duel. `play` checks a move, `changes` saves it, and `results` records the result."""
