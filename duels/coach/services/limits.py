"""Limits on one player's use of the coach, whose requests run the solver in the web process."""

from config.web.limits import Limit

ANSWERS = Limit("training_answers", 60, 60)
NEW_POSITIONS = Limit("training_positions", 60, 60)
PRACTICE_PANELS = Limit("practice_panels", 240, 60)  # A page fetches one after each move, and for each hint.
MOST_POSITIONS = 1000  # the most training positions that are stored for one player
