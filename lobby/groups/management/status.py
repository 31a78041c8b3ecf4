from config.operations.status import Counts
from lobby.groups.models import Group, Membership
from lobby.groups.services import announcing


def counts() -> Counts:
    return {
        "groups": {
            "open": Group.objects.filter(is_closed=False).count(),
            "members": Membership.objects.current().count(),
        },
        "backlog": {"champions": announcing.backlog().count()},
    }
