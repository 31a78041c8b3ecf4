from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from config.web.refusals import Refusal
from lobby.groups.models import Group, Membership


def lock_groups(groups: QuerySet[Group]) -> list[Group]:
    """Locks and reloads these groups. Until the commit, nobody else can change their members or their scores."""
    return list(groups.select_for_update(no_key=True).order_by("pk"))


def lock_group(group_id: int) -> Group | None:
    """Returns None if the group has been deleted."""
    return next(iter(lock_groups(Group.objects.filter(pk=group_id))), None)


def lock_as_member(group_id: int, player: User) -> Membership:
    group = lock_group(group_id)
    membership = group.memberships.current().filter(player=player).first() if group else None
    if membership is None:
        raise Refusal("not_a_member", _("You are not a member of this group."))
    return membership


def lock_as_admin(group_id: int, player: User) -> Group:
    membership = lock_as_member(group_id, player)
    if not membership.is_admin:
        raise Refusal("not_an_admin", _("Only an admin of the group can do that."))
    return membership.group
