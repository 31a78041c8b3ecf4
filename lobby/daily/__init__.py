"""The daily duel: each date has one seed, and each player can play one card on it. See docs/playing/daily.md.

A card is an ordinary `Duel` against a bot that only sets the par. `services` starts it, `receivers` hears that it has
ended, and a job in `ranking` gives it its place. `seal` keeps a date's dice secret while others can still play them.
"""
