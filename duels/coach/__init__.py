"""Why a move was a mistake, which ones a player keeps making, and how to get better."""
