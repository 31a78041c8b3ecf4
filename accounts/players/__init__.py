"""Badges, blocks, follows, sanctions, visitors, and the download and erasure of a player's data."""
