from config.operations.status import Counts
from lobby.models import Challenge


def counts() -> Counts:
    return {"challenges": {"pending": Challenge.objects.pending().count()}}
