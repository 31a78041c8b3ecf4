"""Starting a duel on one device, passing the device on, and discarding a duel. Moves take the usual path."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.players.visitors import create_visitor
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from duels.models import Duel, Status
from duels.models.terms import Terms
from duels.services import transitions
from duels.services.changes import change
from duels.services.seating import create
from lobby.local.kinds import ON_ONE_DEVICE
from lobby.local.pairs import Pair
from lobby.local.selectors import duels_of, players_of


@retried_transaction
def start(pair: Pair) -> Duel:
    first, second = map(create_visitor, pair.names)
    return _seat(first, second)


@retried_transaction
def play_again(pair: Pair, check_limits: Callable[[], None]) -> Duel:
    """The pair's unfinished duel, so that a double click is safe, or else a new one with the order swapped."""
    players = players_of([pair])
    lock(*players.values_list("pk", flat=True))
    # A fresh `date_joined` keeps the two visitors from being deleted during the duel that they are starting.
    players.update(date_joined=timezone.now())
    if unfinished := duels_of([pair]).filter(status=Status.PLAYING).first():
        return unfinished
    latest = duels_of([pair]).first()
    if not (latest and latest.host and latest.guest):
        raise Refusal("table_gone", _("That table is gone."))
    check_limits()
    return _seat(latest.guest, latest.host)


def _seat(first: User, second: User) -> Duel:
    def seat_second(duel: Duel, now: datetime) -> None:
        transitions.seat_guest(duel, second, now)
        duel.paired_at = None  # `pass_device` sets it.

    return create(Duel(kind=ON_ONE_DEVICE.name, **asdict(ON_ONE_DEVICE.terms(Terms()))), first, seat_second)


def pass_device(duel: Duel) -> Duel:
    """Give the device to the second player. Doing so again changes nothing."""

    def edit(draft: Duel, now: datetime) -> None:
        if not draft.is_live:
            return
        if not draft.host_done_at:
            raise Refusal("card_unfinished", _("The first player has not finished their card yet."))
        draft.paired_at = draft.paired_at or now

    return change(duel, edit)


def discard(duel: Duel) -> Duel:
    """Withdraw an unfinished duel. Its moves are erased, so that this is no way to see the first card."""

    def edit(draft: Duel, now: datetime) -> None:
        if draft.is_live:
            for seat in draft.seats:
                seat.notation, seat.done_at, seat.closing = "", None, ""
            transitions.call_off(draft, now)

    return change(duel, edit)
