from dataclasses import replace
from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from duels.kinds import Reserved
from duels.models import Seat
from duels.models.terms import Terms
from duels.rules.moves import Close
from lobby.tournaments.rules import timing


class _InATournament(Reserved):
    has_forfeits = True
    is_checked = True
    tag = _("Tournament")
    result_template = "tournaments/table/result.html"
    exits_template = "tournaments/table/exits.html"

    def terms(self, wanted: Terms) -> Terms:
        """The maximum strength applies only on joining, so that a player whose strength rises can play on."""
        return replace(wanted, max_strength=None)

    def first_roll_within(self, seat: Seat) -> timedelta:
        return timing.first_roll_within(seat.duel.clock)


TOURNAMENT = _InATournament("tournament", is_listed=False)


def wins_by_forfeit(seat: Seat, forfeits: list[int]) -> bool:
    """A player who had given up or run out of time gets nothing from the opponent's forfeit."""
    return bool(forfeits) and seat.player_id not in forfeits and seat.last_move != str(Close())
