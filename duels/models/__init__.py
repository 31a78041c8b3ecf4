from duels.models.duel import LIVE, Duel, Status, new_duel_id, new_seed_hex
from duels.models.pulse import Pulse
from duels.models.results import Outcome, Result, Tally

__all__ = ["LIVE", "Duel", "Outcome", "Pulse", "Result", "Status", "Tally", "new_duel_id", "new_seed_hex"]
