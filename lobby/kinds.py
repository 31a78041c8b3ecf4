"""The duel that an accepted challenge starts."""

from datetime import timedelta

from duels.kinds import Reserved
from duels.models import Seat, Side
from duels.models.terms import Clock

ABSENT_CHALLENGERS_TIME = timedelta(days=3)


class _Challenge(Reserved):
    has_rematch = True


class _ChallengerWasAway(_Challenge):
    """The challenger, who is always the host, was not online when the challenge was accepted."""

    waits_for_host = True

    def first_roll_within(self, seat: Seat) -> timedelta | None:
        # On the long clock, the usual limit is already at least this long.
        return ABSENT_CHALLENGERS_TIME if seat.side is Side.HOST and seat.duel.clock != Clock.LONG else None


CHALLENGE = _Challenge("challenge")
CHALLENGER_WAS_AWAY = _ChallengerWasAway("challenge_away", public_name="challenge")
