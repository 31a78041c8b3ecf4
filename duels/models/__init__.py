from duels.models.duel import LIVE, SEPARATOR, Closing, Duel, Seat, Side, Status, card_of, new_duel_id, new_seed_hex
from duels.models.rankings import Accuracy, MonthWins
from duels.models.ratings import NEEDS_COUNTING, NEW_MU, NEW_SIGMA, Band, Rating, RatingChange
from duels.models.results import Outcome, Result, StoredStory, Tally
