"""Strengths, the leaderboard and statistics. Only `ledger` changes a rating."""
