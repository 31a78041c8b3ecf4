"""The daily duel: one seed for each date, and one card on it for each player. docs/playing/daily.md describes it."""
