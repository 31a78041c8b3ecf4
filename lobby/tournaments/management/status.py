from django.db.models import Count

from config.operations.status import Counts
from lobby.tournaments.models import Phase, Tournament
from lobby.tournaments.services import clock


def counts() -> Counts:
    by_phase = dict(Tournament.objects.values_list("status").annotate(Count("status")))
    return {
        "tournaments": {phase: by_phase.get(phase, 0) for phase in Phase.values},
        "backlog": {"tournaments": len(clock.backlog())},
    }
