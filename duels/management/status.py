from django.db.models import Count

from config.operations.status import Counts
from duels.models import Duel, Status
from duels.reviews import cards
from duels.services import sweep


def counts() -> Counts:
    by_status = dict(Duel.objects.values_list("status").annotate(Count("status")))
    return {
        "duels": {status: by_status.get(status, 0) for status in Status.values},
        "backlog": {"overdue_duels": sweep.overdue().count(), "reviews": cards.backlog().count()},
    }
