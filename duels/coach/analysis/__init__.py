"""Compares a move with the best one, classifies the mistake, and explains it in words."""
