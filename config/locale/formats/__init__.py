"""Dates name their month, since 1/2 is a different day on each side of the Atlantic."""
