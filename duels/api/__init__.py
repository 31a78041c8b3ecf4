"""The routes of the JSON API for players and duels. docs/programming/api.md is its manual."""
