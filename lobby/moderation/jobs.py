from datetime import timedelta

from django.utils import timezone

from accounts.models import Measure, Notice
from config.db import threads
from config.db.transactions import retried_transaction
from config.jobs import Job
from duels.models import Duel, Status
from lobby.moderation.cheating.refunds import make_due_refunds
from lobby.moderation.models import Report

WITHDRAWN_KEPT_FOR = timedelta(days=30)
_BATCH = 200


def prune_withdrawn() -> None:
    """Deletes old tables at which nobody rolled, unless a report or a measure names them as evidence."""
    old = Duel.objects.filter(status=Status.GONE, ended_at__lt=timezone.now() - WITHDRAWN_KEPT_FOR)
    old = old.exclude(pk__in=Report.objects.values("duel_id")).exclude(pk__in=Measure.objects.values("duel_id"))
    while duel_ids := list(old.values_list("pk", flat=True)[:_BATCH]):
        _delete(duel_ids)


@retried_transaction
def _delete(duel_ids: list[str]) -> None:
    Duel.objects.filter(pk__in=duel_ids).delete()
    Notice.objects.filter(duel_id__in=duel_ids).delete()


JOBS = [Job(prune_withdrawn, 3600, threads.slow_jobs), Job(make_due_refunds, 2, threads.slow_jobs)]
