from config.operations.status import Counts
from lobby.moderation.models import Appeal, Report, Suspicion


def counts() -> Counts:
    queues = {"reports": Report.objects, "accounts_to_look_at": Suspicion.objects, "appeals": Appeal.objects}
    return {"backlog": {name: cases.waiting().count() for name, cases in queues.items()}}
