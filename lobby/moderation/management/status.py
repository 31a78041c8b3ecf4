from config.operations.status import Counts
from lobby.moderation.models import Report, Suspicion


def counts() -> Counts:
    reports, suspicions = Report.objects.waiting(), Suspicion.objects.waiting()
    return {"backlog": {"reports": reports.count(), "accounts_to_look_at": suspicions.count()}}
