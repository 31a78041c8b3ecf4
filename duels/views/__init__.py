"""The pages of a duel, profiles, the leaderboard, the rules and the JSON API."""
