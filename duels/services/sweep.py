"""Ends what is overdue with nobody connected. Any number of processes may sweep at once."""

import logging
from datetime import datetime, timedelta

from django import db
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Measure, Notice, Report
from accounts.prepared import prepared
from accounts.transactions import retried_transaction
from duels.models import LIVE, Duel, Status
from duels.services.changes import settle
from duels.services.outages import give_back_outage

logger = logging.getLogger(__name__)

BATCH = 200
WITHDRAWN_KEPT_FOR = timedelta(days=30)


def overdue(now: datetime | None = None) -> QuerySet[Duel]:
    now = now or timezone.now()
    due = Q(host_deadline__lte=now) | Q(guest_deadline__lte=now) | Q(void_at__lte=now)
    # Asked for by status, SQLite would read every live duel, and not just these.
    return Duel.objects.filter(due).exclude(status__in=[each for each in Status.values if each not in LIVE])


@prepared
def _next_overdue(now: datetime) -> QuerySet[Duel, str]:
    return overdue(now).values_list("pk", flat=True)[:BATCH]


def sweep() -> None:
    give_back_outage()
    for duel_id in _next_overdue(timezone.now()):
        try:
            settle(duel_id)
        except db.OperationalError:
            raise
        except Exception:  # one damaged duel must not stop everyone's clocks
            logger.exception("Duel %s could not be settled", duel_id)


def prune_withdrawn() -> None:
    """Tables at which nobody rolled, with their invitations and notices. One that is evidence stays."""
    old = Duel.objects.filter(status=Status.GONE, ended_at__lt=timezone.now() - WITHDRAWN_KEPT_FOR)
    old = old.exclude(pk__in=Report.objects.values("duel_id")).exclude(pk__in=Measure.objects.values("duel_id"))
    while duel_ids := list(old.values_list("pk", flat=True)[:BATCH]):
        _delete(duel_ids)


@retried_transaction
def _delete(duel_ids: list[str]) -> None:
    Duel.objects.filter(pk__in=duel_ids).delete()
    Notice.objects.filter(duel_id__in=duel_ids).delete()
