"""Renders the lobby's lists, and decides which of its buttons a page shows."""
