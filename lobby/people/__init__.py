"""The page on which a player finds the people they know. See docs/playing/people.md."""
