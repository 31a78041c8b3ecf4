"""What a seated player can do: make a move, or leave. Every move from a page starts at `play`."""

from datetime import datetime

from django.utils.translation import gettext_lazy as _

from config.web.refusals import Refusal
from duels.models import Closing, Duel, Seat
from duels.rules.errors import IllegalMove
from duels.rules.moves import Close, Move
from duels.selectors.duels import live_duels_of, skip_if_damaged
from duels.services import refusals, transitions
from duels.services.changes import change


def play(duel: Duel, player_id: int, move: Move, seen: int | None = None) -> Duel:
    """Save a move, or raise a `Refusal`. This checks the seat and the duel, and `Card.play` checks the rules.

    `seen` is how many of the player's moves their page knew of. It keeps a move that is sent twice from counting twice.
    """

    def edit(draft: Duel, now: datetime) -> None:
        seat = _seat(draft, player_id)
        if seen not in (None, seat.move_count):
            raise refusals.Stale()
        if not draft.is_live:
            raise refusals.duel_over()
        try:
            transitions.make_move(seat, move, now)  # This calls `Card.play`, through `Seat.add`.
        except IllegalMove as error:
            raise refusals.illegal_move(error) from None
        if isinstance(move, Close):
            seat.closing = Closing.GAVE_UP

    return change(duel, edit)


def leave(duel: Duel, player_id: int) -> Duel:
    def edit(draft: Duel, now: datetime) -> None:
        seat = _seat(draft, player_id)
        if not draft.is_live:
            raise refusals.duel_over()
        if seat.started:
            raise Refusal("seat_is_yours", _("The seat is yours from your first roll. You can give up instead."))
        transitions.unseat(seat, now)

    return change(duel, edit)


def withdraw(player_id: int) -> None:
    """Take a suspended, banned or deleted player out of their live duels. A seat without a roll is freed.

    Where they have rolled, the duel is void. But deleting an account must not be a way to dodge a loss, so a deleted
    player's card is closed, and counts, if an opponent is seated.
    """

    def edit(draft: Duel, now: datetime) -> None:
        seat = draft.seat_of(player_id)
        if not (seat and seat.player and draft.is_live):
            return
        if seat.started and not (seat.player.deleted_at and seat.other.player_id):
            transitions.call_off(draft, now)
        elif not seat.done_at:
            transitions.close_or_unseat(seat, now)

    for duel in live_duels_of([player_id]).order_by("pk"):
        with skip_if_damaged(duel.pk):
            change(duel, edit)


def _seat(duel: Duel, player_id: int) -> Seat:
    seat = duel.seat_of(player_id)
    if seat is None:
        raise refusals.not_seated()
    return seat
