"""The forms in which a player writes to the moderators."""
