"""Time during which no server ran is given back to every clock, exactly once."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from duels.models import LIVE, Duel, Pulse

# Sweeps are a second apart, so a longer silence means that nobody could play.
SHORTEST_OUTAGE = timedelta(seconds=5)
_PULSE_INTERVAL = timedelta(seconds=1)

_checked_at: datetime | None = None


def service_time() -> datetime:
    """The time to count a new deadline from. An outage is given back first, or it would be added to that too."""
    now = timezone.now()
    if not (_checked_at and abs(now - _checked_at) < SHORTEST_OUTAGE):
        give_back_outage()
    return now


def give_back_outage() -> None:
    """Mark the service as alive. After a gap, move all deadlines on by its length."""
    global _checked_at
    now = timezone.now()
    _advance_pulse(now)
    _checked_at = now


def _advance_pulse(now: datetime) -> None:
    pulse, _ = Pulse.objects.get_or_create(pk=1, defaults={"last_alive": now})
    gap = now - pulse.last_alive
    if gap < _PULSE_INTERVAL:
        return
    with transaction.atomic():
        claimed = Pulse.objects.filter(pk=1, last_alive=pulse.last_alive).update(last_alive=now)
        if claimed and gap >= SHORTEST_OUTAGE:
            Duel.objects.filter(status__in=LIVE).update(
                version=F("version") + 1,
                host_deadline=F("host_deadline") + gap,
                guest_deadline=F("guest_deadline") + gap,
                void_at=F("void_at") + gap,
            )
