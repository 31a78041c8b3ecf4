"""A tournament's clocks, and how long it will take."""

from datetime import timedelta
from typing import NamedTuple

from duels.models.terms import Clock

BREAK = timedelta(seconds=30)
WAIT_FOR_PLAYERS = timedelta(days=1)
_SLOWEST_CARD = timedelta(minutes=9)  # a guess: 40 seconds for each of its 13 rounds

# By number of players: the rounds after which at most one player has won every duel.
SUGGESTED_ROUNDS = {2**rounds: rounds for rounds in range(3, 8)}


def first_roll_within(clock: int) -> timedelta:
    return timedelta(days=1) if clock == Clock.LONG else timedelta(minutes=3)


class Length(NamedTuple):
    usual: timedelta | None  # None on the long clock, where it cannot be estimated
    longest: timedelta  # unless a round is held, or lacks players

    @classmethod
    def of(cls, rounds: int, clock: int) -> "Length":
        card, breaks = timedelta(seconds=clock), (rounds - 1) * BREAK
        usual = None if clock == Clock.LONG else rounds * min(card, _SLOWEST_CARD) + breaks
        return cls(usual, rounds * (first_roll_within(clock) + card) + breaks)
