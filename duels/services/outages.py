"""Gives every clock back the time during which no server ran, exactly once. A gap in the heartbeat shows it.

A jump of the system's clock looks the same, and may be backwards. Deadlines move with it, so nobody gains or loses.
"""

import logging
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Case, F, When
from django.db.models.expressions import Combinable
from django.utils import timezone

from config.models import SHORTEST_OUTAGE, Heartbeat
from duels.models import LIVE, Duel
from duels.signals import outage_given_back

logger = logging.getLogger(__name__)

_HEARTBEAT_INTERVAL = timedelta(seconds=1)
_DEADLINES = ("host_deadline", "guest_deadline", "void_at")


class Outage(NamedTuple):
    last_alive: datetime
    gap: timedelta  # negative if the system's clock went back

    def moved(self, deadline: str) -> Combinable:
        """An expression for the value of this deadline column after the outage."""
        if self.gap > timedelta(0):
            return F(deadline) + self.gap
        # A deadline well before the last heartbeat was set after the jump, and moving it would close the card.
        is_older = {f"{deadline}__gt": self.last_alive - SHORTEST_OUTAGE}
        return Case(When(**is_older, then=F(deadline) + self.gap), default=F(deadline))


def now_for_deadlines() -> datetime:
    """The current time, for a new deadline. It gives back any outage first, so that this is not added to it later."""
    return _beat_after(SHORTEST_OUTAGE)


def around_now() -> tuple[datetime, datetime]:
    """The range in which the last heartbeat lies, unless there has been an outage."""
    now = timezone.now()
    return now - SHORTEST_OUTAGE, now + SHORTEST_OUTAGE


def give_back_outage(**signal: object) -> None:
    """Mark the service as alive. After a gap, move all deadlines on by its length."""
    _beat_after(_HEARTBEAT_INTERVAL)


def _beat_after(silence: timedelta) -> datetime:
    """Update the heartbeat if it is at least this old, and return the current time."""
    heartbeat, _ = Heartbeat.objects.get_or_create(pk=1, defaults={"last_alive": timezone.now})
    last_alive = heartbeat.last_alive
    now = timezone.now()  # Read after the heartbeat. Otherwise a newer heartbeat could look like a jump backwards.
    # Another host's clock may be a little ahead of this one.
    if not -SHORTEST_OUTAGE < now - last_alive < silence:
        _move_heartbeat(last_alive, now)
    return now


@transaction.atomic
def _move_heartbeat(last_alive: datetime, now: datetime) -> None:
    gap = now - last_alive
    claimed = Heartbeat.objects.filter(pk=1, last_alive=last_alive).update(last_alive=now)
    if not claimed or abs(gap) < SHORTEST_OUTAGE:
        return
    if gap < timedelta(0):
        logger.warning("The system's clock went back by %s, and every deadline with it", -gap)
    outage = Outage(last_alive, gap)
    moved = {name: outage.moved(name) for name in _DEADLINES}
    Duel.objects.filter(status__in=LIVE).update(version=F("version") + 1, **moved)
    outage_given_back.send(Duel, outage=outage)
