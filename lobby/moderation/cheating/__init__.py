"""Finds the signs of cheating, shows their evidence, and gives a cheat's victims their strength back."""
