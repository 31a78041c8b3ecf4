"""Web push. docs/playing/notices.md describes it."""
