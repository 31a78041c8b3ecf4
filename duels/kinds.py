"""What sets one kind of duel apart from another. An app defines its own kinds in `kinds.py`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import IntEnum
from typing import ClassVar

from django.utils.functional import Promise

from config.discovery import defined_in
from duels.models import Duel, Seat, Status
from duels.models.seats import Side
from duels.models.terms import Clock, Terms


class DiceAccess(IntEnum):
    """What a viewer may know of dice that other duels share. It never takes away what their own seat shows them."""

    NONE = 0
    CARDS = 1  # and their reviews
    SEED = 2  # and the record, once the duel is over


@dataclass(frozen=True)
class Kind:
    name: str
    is_listed: bool = True  # in the lobby, where it also counts toward the limit on cards
    is_rated: bool = True  # if its terms ask for that
    is_counted: bool = True  # in its players' statistics and histories
    is_open: bool = False  # to whoever wants its free seat, and to a rematch

    label: ClassVar["str | Promise"] = ""  # shown in place of "Casual" and the clock
    # The guest is a bot that only sets the par: nobody wins or loses, and the first roll starts no new clock.
    is_solo: ClassVar[bool] = False
    # The seats are these two players' alone. The duel is kept even if nobody rolls, and its app says why it is void.
    is_reserved: ClassVar[bool] = False
    is_practice: ClassVar[bool] = False  # it counts for nothing at all, and nobody is told or reminded of it
    is_checked: ClassVar[bool] = False  # the checks for cheating read its cards, although it is not rated
    tag: ClassVar["str | Promise"] = ""  # shown before the terms
    result_template: ClassVar[str] = "duels/table/result.html"
    exits_template: ClassVar[str] = "duels/table/exits.html"

    def terms(self, wanted: Terms) -> Terms:
        return replace(wanted, rated=wanted.rated and self.is_rated)

    def first_roll_within(self, terms: Terms) -> timedelta | None:
        """From sitting down, whatever the opponent does. Without one, the usual idle time holds."""
        return None

    def miss_first_roll(self, seat: Seat) -> bool:
        """The player has left, or has not rolled in time. Returns whether the table waits for another, or ends."""
        return False

    @property
    def shares_dice(self) -> bool:
        return type(self).dice_access is not Kind.dice_access

    def dice_access(self, duel: Duel, viewer_id: int | None) -> DiceAccess:
        """For a kind whose dice other duels share. It may query."""
        return DiceAccess.SEED

    def sealed_duels_of(self, player_id: int) -> Collection[str]:
        """For the checks for cheating: the ids of the player's duels of this kind whose dice are still secret."""
        return ()

    def duel_behind(self, link: str, viewer_id: int | None) -> str | None:
        """For the fairness page: a duel that was dealt the dice of one of this kind's own pages."""
        return None


class _OpenTable(Kind):
    def miss_first_roll(self, seat: Seat) -> bool:
        """Whoever remains is the host."""
        duel, remaining = seat.duel, seat.other
        if seat.side is Side.GUEST:
            duel.barred = [*duel.barred, seat.player_id]
        else:
            if remaining.player:
                duel.max_strength = None  # The limit was the choice of the host who has left.
            seat.player, seat.notation = remaining.player, remaining.notation
            seat.deadline, seat.done_at, seat.closing = remaining.deadline, remaining.done_at, remaining.closing
            seat.reminded = remaining.reminded
        duel.seats[1].clear()
        return True


class AgainstABot(Kind):
    def terms(self, wanted: Terms) -> Terms:
        return replace(super().terms(wanted), max_strength=None, clock=Clock.LONG.value)

    def miss_first_roll(self, seat: Seat) -> bool:
        """A bot hosts no table, and its card goes with it."""
        for each in seat.duel.seats:
            each.clear()
        return False


OPEN_TABLE = _OpenTable("table", is_open=True)
AGAINST_A_BOT = AgainstABot("bot", is_listed=False, is_rated=False)
OF_A_VISITOR = AgainstABot("visitor", is_listed=False, is_rated=False, is_counted=False)


def all_kinds() -> dict[str, Kind]:
    """Those of every app, by name."""
    return defined_in("kinds", Kind)


def kind_of(duel: Duel) -> Kind:
    return all_kinds()[duel.kind]


def has_a_free_seat(duel: Duel) -> bool:
    return duel.status == Status.WAITING and kind_of(duel).is_open
