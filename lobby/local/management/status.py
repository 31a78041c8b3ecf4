from config.operations.status import Counts
from duels.models import Duel, Status
from lobby.local.kinds import ON_ONE_DEVICE


def counts() -> Counts:
    duels = Duel.objects.filter(kind=ON_ONE_DEVICE.name)
    return {"one_device": {status: duels.filter(status=status).count() for status in (Status.PLAYING, Status.FINISHED)}}
