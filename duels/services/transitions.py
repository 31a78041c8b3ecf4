"""What happens to a table when somebody sits, moves or leaves, and when time passes.

These functions edit a duel in memory. `duels.services.changes` saves the outcome.
"""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta

from accounts.models import User
from duels.kinds import AGAINST_A_BOT, Kind, kind_of
from duels.models import Closing, Duel, Seat, Side, Status
from duels.models.terms import Clock
from duels.rules.moves import Close, Move

IDLE_LIMIT = timedelta(minutes=30)
IDLE_LIMIT_WITH_INVITATION = timedelta(hours=24)
# When an invitation ends, the shorter limit applies again. This keeps it from unseating the host at once.
GRACE_AFTER_INVITATION = timedelta(minutes=5)


def seat_host(duel: Duel, player: User, now: datetime) -> None:
    duel.host, duel.opened_at, duel.void_at = player, now, now + duel.wait_left
    _restart_idle_time(Seat(duel, Side.HOST), now)


def seat_guest(duel: Duel, player: User, now: datetime) -> None:
    assert duel.void_at
    duel.guest, duel.status, duel.paired_at, duel.invited = player, Status.PLAYING, now, False
    duel.wait_left, duel.void_at = duel.void_at - now, None
    for seat in duel.seats:
        _restart_idle_time(seat, now)


def seat_bot(duel: Duel, bot: User, moves: Sequence[Move], now: datetime, kind: Kind = AGAINST_A_BOT) -> None:
    """Seat a bot as the guest, play its whole card at once, and give the duel the terms of `kind`."""
    terms = kind.terms(duel.terms)
    if duel.host_moves and duel.host_deadline:
        duel.host_deadline += timedelta(seconds=terms.clock - duel.clock)
    vars(duel).update(asdict(terms), kind=kind.name)
    seat_guest(duel, bot, now)
    for move in moves:
        make_move(Seat(duel, Side.GUEST), move, now)


def mark_invited(duel: Duel, invited: bool, now: datetime) -> None:
    """Say whether an invitation is pending, which changes how long the host may stay idle."""
    if duel.status != Status.WAITING:
        return
    limit_before, duel.invited = _idle_limit(duel), invited
    if duel.host_deadline and not duel.host_moves:
        earliest = min(duel.host_deadline, now + GRACE_AFTER_INVITATION)
        duel.host_deadline = max(duel.host_deadline + _idle_limit(duel) - limit_before, earliest)


def make_move(seat: Seat, move: Move, now: datetime) -> None:
    """Add a move to the card. The first move starts its clock, and the last one ends the duel if both are done."""
    is_first = not seat.started
    seat.add(move)
    if is_first:
        if not seat.other.started:
            seat.duel.first_roll_at = now
        if (kind := kind_of(seat.duel)).has_clock and not kind.is_solo:
            seat.deadline, seat.reminded = now + timedelta(seconds=seat.duel.clock), None
        _restart_idle_time(seat.other, now)
    elif seat.card.done:
        seat.deadline, seat.done_at = None, now
        _restart_idle_time(seat.other, now)
        if seat.other.done_at:
            _end(seat.duel, Status.FINISHED, now)


def unseat(seat: Seat, now: datetime) -> None:
    """Remove a player who has not rolled. The table then waits for another, or ends."""
    duel = seat.duel
    # A table whose remaining player is suspended, banned or deleted must not wait for an opponent.
    if kind_of(duel).miss_first_roll(seat) and duel.host and duel.host.is_active:
        duel.status, duel.paired_at, duel.void_at = Status.WAITING, None, now + duel.wait_left
    else:
        call_off(duel, now)


def is_due(duel: Duel, now: datetime) -> bool:
    return any(at and at <= now for at in (duel.host_deadline, duel.guest_deadline, duel.void_at))


def run_clocks(duel: Duel, now: datetime) -> None:
    while overdue := [seat for seat in duel.seats if seat.deadline and seat.deadline <= now]:
        late = min(overdue, key=lambda seat: seat.deadline or now)  # In a tournament, it matters who was late first.
        if late.started:
            late.closing = Closing.TIME
        close_or_unseat(late, now)
    if duel.void_at and duel.void_at <= now:
        call_off(duel, now)


def close_or_unseat(seat: Seat, now: datetime) -> None:
    """Close the player's card, which then counts as it is. A player who has not rolled only loses the seat."""
    if seat.started:
        make_move(seat, Close(), now)
    else:
        unseat(seat, now)


def call_off(duel: Duel, now: datetime) -> None:
    """End the duel without a winner. It is void, or just withdrawn if nobody has rolled and it is not reserved."""
    is_kept = duel.host_moves or duel.guest_moves or kind_of(duel).is_reserved
    _end(duel, Status.VOID if is_kept else Status.GONE, now)


def _restart_idle_time(seat: Seat, now: datetime) -> None:
    """Set the deadline for a player's first roll. Usually there is none while the opponent's clock runs."""
    if not seat.player_id or seat.started or not kind_of(seat.duel).has_clock:
        return
    if limit := kind_of(seat.duel).first_roll_within(seat):
        seat.deadline = seat.deadline or now + limit
    else:
        seat.deadline = None if seat.other.started and not seat.other.done_at else now + _idle_limit(seat.duel)
        seat.reminded = None


def _idle_limit(duel: Duel) -> timedelta:
    if duel.clock == Clock.LONG:
        return timedelta(seconds=Clock.LONG)
    return IDLE_LIMIT_WITH_INVITATION if duel.invited else IDLE_LIMIT


def _end(duel: Duel, status: Status, now: datetime) -> None:
    duel.status, duel.ended_at, duel.invited = status, now, False
    duel.host_deadline = duel.guest_deadline = duel.void_at = None
