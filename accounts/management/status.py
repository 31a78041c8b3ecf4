from accounts.models import Device, Follow, ProgramAccess, User
from accounts.notices.mail.channel import MAIL
from accounts.notices.push.channel import PUSH
from config.operations.status import Counts


def counts() -> Counts:
    people = User.objects.registered().filter(is_bot=False)
    players = {
        "total": people.count(),
        "moderators": people.filter(is_staff=True).count(),
        "shut_out": people.filter(is_active=False).count(),
        "programs": ProgramAccess.objects.count(),
        "follows": Follow.objects.count(),
        "push_devices": Device.objects.count(),
    }
    return {"players": players, "backlog": {"mail": MAIL.backlog().count(), "push": PUSH.backlog().count()}}
