"""What every page's socket shares: the login check, the limits, and the player's notices."""
