"""The routes of the JSON API by which a program finds its duels. docs/programming/api.md is its manual."""
