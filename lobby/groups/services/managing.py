"""What a group's admins can do, and what a moderator's measures do to a group."""

from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.notices.inbox import notify
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from lobby.groups import months, notices
from lobby.groups.models import Group, new_code
from lobby.groups.services import membership, tournaments
from lobby.groups.services.locks import lock_as_admin


@retried_transaction
def change_settings(group_id: int, admin: User, name: str, time_zone: str) -> None:
    group = lock_as_admin(group_id, admin)
    if time_zone != group.time_zone:
        _set_time_zone(group, time_zone)
    if name != group.name:
        notices.about(group).filter(kind=notices.RENAMED).delete()  # It would say that a moderator chose this name.
        set_name(group, name)


def _set_time_zone(group: Group, time_zone: str) -> None:
    """Only this month's end moves. Otherwise an admin could pick the zone that makes them a past month's champion."""
    now = timezone.now()
    if months.containing(now, ZoneInfo(time_zone)) != group.month_at(now):
        raise Refusal("other_month", _("It is another month in that time zone right now. Try again tomorrow."))
    group.time_zone, group.time_zone_since = time_zone, now
    group.announce_after(group.unannounced_month)
    group.save()


def set_name(group: Group, name: str) -> None:
    """Renames a locked group, in its notices too, so that a name that had to go is not left in an inbox."""
    group.name = name
    group.save(update_fields=["name"])
    sent = list(notices.about(group))
    for notice in sent:
        notice.details |= notices.details_of(group)
    Notice.objects.bulk_update(sent, ["details"])


@retried_transaction
def replace_link(group_id: int, admin: User) -> None:
    """The old link stops working. Removed members do not have the new one, so they are no longer barred."""
    group = lock_as_admin(group_id, admin)
    group.code = new_code()
    group.save(update_fields=["code"])
    group.memberships.filter(is_barred=True).update(is_barred=False)


@retried_transaction
def remove(group_id: int, admin: User, player_id: int) -> None:
    group = lock_as_admin(group_id, admin)
    if player_id == admin.pk:
        raise Refusal("yourself", _("You cannot remove yourself. You can leave the group instead."))
    if member := group.memberships.current().filter(player=player_id).first():
        membership.end_stay(member, is_barred=True)
        notify(player_id, notices.REMOVED, None, "", **notices.details_of(group))


@retried_transaction
def make_admin(group_id: int, admin: User, player_id: int) -> None:
    member = lock_as_admin(group_id, admin).memberships.current().filter(player=player_id).first()
    if member is None:
        raise Refusal("not_a_member", _("That player is no longer in the group."))
    if not member.is_admin:
        membership.promote(member)


def close(group: Group) -> list[int]:
    """Ends every membership of a locked group, and returns who the members were. The row stays for the moderators."""
    members = group.memberships.current()
    player_ids = list(members.values_list("player", flat=True))
    members.update(left_at=timezone.now(), is_admin=False)
    tournaments.turn_away(group, player_ids)
    group.is_closed = True
    group.save(update_fields=["is_closed"])
    return player_ids
