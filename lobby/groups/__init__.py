"""Groups: a family, an office or a club that keeps score. See docs/playing/groups.md."""
