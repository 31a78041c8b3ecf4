"""The pages of the Django admin, in which moderators work."""
