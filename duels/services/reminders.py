"""Tells a player that a 3-day deadline is near. Any number of processes may do it at once."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from accounts.notices.inbox import notify
from config.db.transactions import retried_transaction
from duels import notices
from duels.kinds import all_kinds, kind_of
from duels.models import LIVE, Duel, Seat, Side
from duels.models.terms import Clock
from duels.selectors.duels import load, skip_if_damaged
from duels.services.changes import change
from duels.services.outages import give_back_outage

HOURS_BEFORE = (2, 24)  # If both reminders are due, only the 2-hour one is sent.
BATCH = 100


def remind() -> None:
    give_back_outage()
    with_reminders = [kind.name for kind in all_kinds().values() if not (kind.is_solo or kind.is_practice)]
    waiting_for_host = [kind.name for kind in all_kinds().values() if kind.waits_for_host]
    now = timezone.now()
    on_the_long_clock = Q(clock=Clock.LONG, kind__in=with_reminders) & (_due(Side.HOST, now) | _due(Side.GUEST, now))
    before_the_hosts_roll = Q(kind__in=waiting_for_host, host_moves="") & _due(Side.HOST, now)
    due = Duel.objects.filter(on_the_long_clock | before_the_hosts_roll, status__in=LIVE)
    for duel_id in list(due.values_list("pk", flat=True)[:BATCH]):
        with skip_if_damaged(duel_id):
            _remind(duel_id)


def _due(side: Side, now: datetime) -> Q:
    due = Q()
    for hours in HOURS_BEFORE:
        is_near = Q(**{f"{side}_deadline__range": (now, now + timedelta(hours=hours))})
        due |= is_near & ~Q(**{f"{side}_reminded__lte": hours})
    return due


@retried_transaction
def _remind(duel_id: str) -> None:
    """Record the reminder on the duel before sending it, so that only one process sends it."""
    to_remind: list[Side] = []

    def edit(draft: Duel, now: datetime) -> None:
        to_remind.clear()
        for seat in draft.seats:
            if (hours := _hours_due(seat, now)) and hours != seat.reminded:
                seat.reminded = hours
                to_remind.append(seat.side)

    duel = change(load(duel_id), edit)
    for side in to_remind:
        _send(Seat(duel, side))


def _hours_due(seat: Seat, now: datetime) -> int | None:
    is_awaited = kind_of(seat.duel).waits_for_host and seat.side is Side.HOST and not seat.started
    deadline = seat.deadline if seat.duel.clock == Clock.LONG or is_awaited else None
    return next((hours for hours in HOURS_BEFORE if deadline and deadline <= now + timedelta(hours=hours)), None)


def _send(seat: Seat) -> None:
    """Send the reminder. A player who has not rolled gets one only if the opponent is not one of the site's bots."""
    opponent, kind = seat.other.player, kind_of(seat.duel)
    if kind.has_forfeits and not seat.started and seat.reminded == max(HOURS_BEFORE):
        return  # The duel has only just begun, and the player has had a notice of that.
    if seat.player_id and seat.deadline and (seat.started or (opponent and not opponent.is_site_bot)):
        left = int((seat.deadline - timezone.now()).total_seconds())
        details = {"hours": seat.reminded, "has_rolled": seat.started, "seconds_left": left}
        details |= {"is_reserved": kind.is_reserved, "becomes_void": kind.is_reserved and not kind.has_forfeits}
        notify(seat.player_id, notices.REMINDER, seat.other.player_id, seat.duel.pk, **details)
