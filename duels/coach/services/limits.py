"""How much of the coach one player may use. Each of these sets the solver to work in the web process."""

from config.web.limits import Limit

ANSWERS = Limit("training_answers", 60, 60)
NEW_POSITIONS = Limit("training_positions", 60, 60)
PRACTICE_PANELS = Limit("practice_panels", 240, 60)  # A page fetches one after each move, and for each hint.
MOST_POSITIONS = 1000  # that are kept for a player
