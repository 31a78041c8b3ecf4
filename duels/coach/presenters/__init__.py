"""What the training page shows: whether the player is improving, their habits, and a position to solve."""
