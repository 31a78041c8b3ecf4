"""Pairing, ranking and timing, as functions of plain values."""
