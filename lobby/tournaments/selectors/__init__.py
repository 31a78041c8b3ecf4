"""Queries that read tournaments."""
