"""The job that enforces deadlines even when nobody is connected. Any number of processes may run it at once."""

import logging

from django import db
from django.db.models import Q, QuerySet
from django.utils import timezone

from duels.models import LIVE, Duel, Status
from duels.services.changes import apply_deadlines
from duels.services.outages import give_back_outage

logger = logging.getLogger(__name__)

BATCH = 200


def overdue() -> QuerySet[Duel]:
    now = timezone.now()
    due = Q(host_deadline__lte=now) | Q(guest_deadline__lte=now) | Q(void_at__lte=now)
    # With `status__in=LIVE`, SQLite would use the status index and read every live duel.
    return Duel.objects.filter(due).exclude(status__in=[each for each in Status.values if each not in LIVE])


def sweep() -> None:
    give_back_outage()
    for duel_id in overdue().values_list("pk", flat=True)[:BATCH]:
        try:
            apply_deadlines(duel_id)
        except db.OperationalError:
            raise
        except Exception:  # one damaged duel must not stop everyone's clocks
            logger.exception("Duel %s could not be settled", duel_id)
