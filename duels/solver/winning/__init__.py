"""The chance to win a duel, and the moves that give up points to raise it. Nothing here is given a seed."""
