"""A player's dates: which have begun for them, which they can still play, and their streak."""

from datetime import date
from typing import NamedTuple

from django.utils.timezone import localdate

from accounts.models import User
from lobby.daily.dates import ONE_DAY, first_open_date
from lobby.daily.models import Entry, State


class History(NamedTuple):
    states: dict[date, str]  # the `State` of each of the player's cards, by date
    unfinished: list[tuple[date, str]]  # the date and duel id of each running card, the earliest first

    @classmethod
    def of(cls, player: User | None) -> "History":
        rows = list(Entry.objects.filter(player=player).values_list("day", "state", "duel")) if player else []
        unfinished = sorted((day, duel_id) for day, state, duel_id in rows if state == State.RUNNING)
        return cls({day: state for day, state, _ in rows}, unfinished)

    @property
    def latest_begun(self) -> date:
        """Today in the request's time zone, or a later date on which they began a card before their zone changed."""
        return max([localdate(), *self.states])

    @property
    def playable(self) -> list[date]:
        """The dates on which they can start a card, the earliest first."""
        first = first_open_date()
        open_dates = (first + number * ONE_DAY for number in range((self.latest_begun - first).days + 1))
        return [day for day in open_dates if day not in self.states]

    @property
    def streak(self) -> list[date]:
        """The dates of the full cards in the current streak, the latest first. The time zone does not affect it.

        The streak is not broken by an unplayed date that is still open, or by a card that is still running.
        """
        first_open, streak = first_open_date(), []
        day = max([first_open, *self.states])
        while (state := self.states.get(day)) in (State.FULL, State.RUNNING) or (state is None and day >= first_open):
            if state == State.FULL:
                streak.append(day)
            day -= ONE_DAY
        return streak
