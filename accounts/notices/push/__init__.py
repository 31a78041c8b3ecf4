"""Web push. docs/notices.md describes it."""
