"""Tournaments: rounds of ordinary duels, paired by the Swiss system."""
