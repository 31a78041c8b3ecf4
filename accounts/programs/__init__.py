"""Programs: accounts that a player owns, and that play through the API with a token."""
