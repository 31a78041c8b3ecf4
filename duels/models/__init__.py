from config import aliases
from duels.models.duel import LIVE, Closing, Duel, Seat, Status, new_duel_id, new_seed_hex
from duels.models.heartbeat import Heartbeat
from duels.models.results import Outcome, Result, Tally

__all__ = [
    "LIVE",
    "Closing",
    "Duel",
    "Heartbeat",
    "Outcome",
    "Result",
    "Seat",
    "Status",
    "Tally",
    "new_duel_id",
    "new_seed_hex",
]


aliases.keep(__name__)
