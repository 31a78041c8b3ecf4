"""What sets one kind of duel apart from another. An app defines its own kinds in `kinds.py`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import IntEnum
from typing import ClassVar, NamedTuple

from django.utils import timezone
from django.utils.functional import Promise

from config.discovery import defined_in
from duels.models import Duel, Seat, Side, Status
from duels.models.terms import Clock, Terms


class DiceAccess(IntEnum):
    """What a viewer may see of a duel whose dice other duels share. A player always sees their own card."""

    NONE = 0
    CARDS = 1  # the cards and their reviews
    SEED = 2  # also the seed and the record, once the duel is over


class Device(NamedTuple):
    """The browser that the two players of a duel share."""

    side: Side | None  # the seat that it plays now, or None while it is being passed on
    names: tuple[str, str]  # the host's and the guest's, as they were typed there


@dataclass(frozen=True)
class Kind:
    """The defaults describe a duel between two people. A subclass or an instance overrides what differs."""

    name: str
    is_listed: bool = True  # The lobby lists it, and it counts toward the limit on unfinished cards.
    is_rated: bool = True  # It can be rated, if its terms ask for that.
    is_counted: bool = True  # It appears in its players' statistics and histories.
    is_open: bool = False  # Anybody may take its free seat.
    public_name: str = ""  # what records call it, if that is not `name`

    label: ClassVar["str | Promise"] = ""  # shown in place of "Casual" and the clock
    # The guest is a bot that only sets the par: nobody wins or loses, and the first roll starts no new clock.
    is_solo: ClassVar[bool] = False
    is_reserved: ClassVar[bool] = False  # See `Reserved`.
    has_forfeits: ClassVar[bool] = False  # Not rolling loses a round. The kind's app sends the notices of that.
    has_rematch: ClassVar[bool] = False
    waits_for_host: ClassVar[bool] = False  # The host has days for the first roll on any clock, and so is reminded.
    is_practice: ClassVar[bool] = False  # It counts for nothing, and sends no result notices or reminders.
    is_checked: ClassVar[bool] = False  # The checks for cheating read its cards, even if it is not rated.
    has_clock: ClassVar[bool] = True  # Without a clock, no seat ever has a deadline.
    shares_device: ClassVar[bool] = False  # Both players use one browser, in turn. See `device_at`.
    tag: ClassVar["str | Promise"] = ""  # shown before the terms
    result_template: ClassVar[str] = "duels/table/result.html"
    exits_template: ClassVar[str] = "duels/table/exits.html"

    def terms(self, wanted: Terms) -> Terms:
        return replace(wanted, rated=wanted.rated and self.is_rated)

    def first_roll_within(self, seat: Seat) -> timedelta | None:
        """A fixed time for the first roll, counted from sitting down. With None, the usual idle limit applies."""
        return None

    def miss_first_roll(self, seat: Seat) -> bool:
        """Handle a player who left or ran out of time before rolling. Returns whether the table stays open."""
        return False

    @property
    def shares_dice(self) -> bool:
        return type(self).dice_access is not Kind.dice_access

    def dice_access(self, duel: Duel, viewer_id: int | None) -> DiceAccess:
        """Only a kind whose dice other duels share overrides this. It may query the database."""
        return DiceAccess.SEED

    def with_open_seed(self, duels: Collection[Duel], viewer_id: int | None) -> set[str]:
        """The ids of those finished duels whose seed the viewer may see. Override it only to save queries."""
        return {duel.pk for duel in duels if self.dice_access(duel, viewer_id) is DiceAccess.SEED}

    @property
    def is_exported(self) -> bool:
        """Whether `manage.py export` writes it."""
        return self.is_counted

    def device_at(self, duel: Duel, cookies: Mapping[str, str]) -> Device | None:
        """The browser with these cookies, if it is the one that the duel's players share. It must make no query."""
        return None

    def sealed_duels_of(self, player_id: int) -> Collection[str]:
        """The ids of the player's duels of this kind whose dice are still secret. The checks for cheating use it."""
        return ()

    def duel_for_link(self, link: str, viewer_id: int | None) -> str | None:
        """Given a link to one of this kind's own pages, the id of a duel with its dice, for the fairness page."""
        return None


class _OpenTable(Kind):
    has_rematch = True

    def miss_first_roll(self, seat: Seat) -> bool:
        """Free the guest's seat. If it was the host who left, the guest becomes the host."""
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


class Reserved(Kind):
    """Both seats are held for their players. If one of them never rolls, the duel is kept as void."""

    is_reserved = True

    def miss_first_roll(self, seat: Seat) -> bool:
        other = seat.other
        is_late_too = not other.started and other.deadline and other.deadline <= timezone.now()
        seat.duel.barred = [seat.player_id, other.player_id] if is_late_too else [seat.player_id]
        return False


class AgainstABot(Kind):
    def terms(self, wanted: Terms) -> Terms:
        return replace(super().terms(wanted), max_strength=None, clock=Clock.LONG.value)

    def miss_first_roll(self, seat: Seat) -> bool:
        """Clear both seats and discard the bot's card, because a bot cannot host a table."""
        for each in seat.duel.seats:
            each.clear()
        return False


OPEN_TABLE = _OpenTable("table", is_open=True)
AGAINST_A_BOT = AgainstABot("bot", is_listed=False, is_rated=False)
VISITOR_AGAINST_A_BOT = AgainstABot("visitor", is_listed=False, is_rated=False, is_counted=False, public_name="bot")


def all_kinds() -> dict[str, Kind]:
    """The kinds of every app, by name."""
    return defined_in("kinds", Kind)


def kind_of(duel: Duel) -> Kind:
    return all_kinds()[duel.kind]


def has_a_free_seat(duel: Duel) -> bool:
    return duel.status == Status.WAITING and kind_of(duel).is_open
