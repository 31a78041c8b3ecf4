"""A player's dates: which have begun for them, which they can still play, and their streak."""

from datetime import date
from typing import NamedTuple

from django.utils.timezone import localdate

from accounts.models import User
from lobby.daily.dates import ONE_DAY, first_open_date
from lobby.daily.models import Entry, State


class History(NamedTuple):
    states: dict[date, str]  # of their card, on each date on which they have one
    duel_ids: dict[date, str]

    @classmethod
    def of(cls, player: User | None) -> "History":
        rows = list(Entry.objects.filter(player=player).values_list("day", "state", "duel")) if player else []
        return cls({day: state for day, state, _ in rows}, {day: duel_id for day, _, duel_id in rows})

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
    def unfinished(self) -> list[date]:
        return sorted(day for day, state in self.states.items() if state == State.RUNNING)

    @property
    def streak(self) -> list[date]:
        """The dates of its full cards, the latest first. It is the same in every time zone.

        A date that has not closed does not break it by being unplayed, and nor does a card that still runs.
        """
        first_open, streak = first_open_date(), []
        day = max([first_open, *self.states])
        while (state := self.states.get(day)) in (State.FULL, State.RUNNING) or (state is None and day >= first_open):
            if state == State.FULL:
                streak.append(day)
            day -= ONE_DAY
        return streak
