"""Turns a tournament into HTML fragments and CSV."""
