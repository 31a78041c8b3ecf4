"""The daily duel: one seed for each date, and one card on it for each player. docs/daily.md describes it."""
