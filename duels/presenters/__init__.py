"""Turns what a viewer may see of a duel into HTML fragments, sentences and pictures."""
