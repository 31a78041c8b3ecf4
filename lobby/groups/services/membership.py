"""Founding, joining and leaving a group, and who becomes its admin when the last one goes."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.notices.inbox import notify
from accounts.players.sanctions import bans_not_undone, check_may_play
from config.db.transactions import retried_transaction
from config.web.limits import Limit
from config.web.refusals import Refusal
from lobby.groups import notices
from lobby.groups.models import MOST_FOUNDED, MOST_JOINED, MOST_MEMBERS, Group, Membership
from lobby.groups.selectors import groups_of, members_of
from lobby.groups.services import tournaments
from lobby.groups.services.locks import lock_group, lock_groups

JOINS = Limit("group_joins", 60, 24 * 3600)  # Every stay is kept, so joining and leaving must not go on without end.


def check_may_found(player: User) -> None:
    check_may_play(player)
    if Group.objects.filter(founder=player, is_closed=False).count() >= MOST_FOUNDED:
        message = _("You have founded %(limit)d groups already, which is the limit.")
        raise Refusal("founded_too_many", message, limit=MOST_FOUNDED)
    _check_may_join_another(player)


def check_may_join(group: Group, player: User | None) -> None:
    """With None for somebody who is logged out, it checks only that the group has room."""
    if player:
        check_may_play(player)
        if group.memberships.filter(player=player, is_barred=True).exists():
            raise Refusal("removed", _("An admin removed you from this group. You need a new link to come back."))
        _check_may_join_another(player)
    if group.memberships.current().count() >= MOST_MEMBERS:
        raise Refusal("full", _("This group is full: it takes %(limit)d members."), limit=MOST_MEMBERS)


def _check_may_join_another(player: User) -> None:
    if groups_of(player).count() >= MOST_JOINED:
        message = _("You are in %(limit)d groups already. Leave one first.")
        raise Refusal("in_too_many", message, limit=MOST_JOINED)


@retried_transaction
def found(founder: User, name: str, time_zone: str) -> Group:
    (founder,) = lock(founder.pk)
    check_may_found(founder)
    group = Group(name=name, founder=founder, time_zone=time_zone)
    group.announce_after(group.current_month)
    group.save()
    group.memberships.create(player=founder, is_admin=True)
    return group


@retried_transaction
def join(code: str, player: User) -> Group:
    """Adds the player to the group whose link has this code. Joining twice changes nothing."""
    (player,) = lock(player.pk)
    found_groups = lock_groups(Group.objects.filter(code=code, is_closed=False))
    if not found_groups:
        raise Refusal("old_link", _("The group's link has just been replaced. Ask a member for the new one."))
    (group,) = found_groups
    if group.memberships.current().filter(player=player).exists():
        return group
    check_may_join(group, player)
    if not JOINS.allows(player.pk):
        raise Refusal("too_many_today", _("You have joined many groups today. Try again tomorrow."))
    group.memberships.create(player=player)
    tournaments.admit(group, player)
    _ensure_an_admin(group)  # All the other members may be banned.
    return group


@retried_transaction
def leave(group_id: int, player: User) -> None:
    """Leaving twice changes nothing."""
    group = lock_group(group_id)
    if group and (membership := group.memberships.current().filter(player=player).first()):
        end_stay(membership)


def end_stay(membership: Membership, is_barred: bool = False) -> None:
    """Ends a membership, and deletes the group if it was the last. The caller has locked the group."""
    group = membership.group
    membership.left_at, membership.is_admin, membership.is_barred = timezone.now(), False, is_barred
    membership.save()
    tournaments.turn_away(group, [membership.player_id])
    if group.memberships.current().exists():
        _ensure_an_admin(group)
    else:
        notices.about(group).delete()
        group.delete()


def replace_banned_admin(player: User, **signal: object) -> None:
    """A ban is for good, so a group must not wait for a banned admin. They are still an admin if it is undone."""
    for group in lock_groups(groups_of(player)):
        _ensure_an_admin(group)


def _ensure_an_admin(group: Group) -> None:
    eligible = members_of(group).exclude(player__in=bans_not_undone().values("player"))
    if not eligible.filter(is_admin=True).exists() and (successor := eligible.first()):
        promote(successor)


def promote(membership: Membership) -> None:
    membership.is_admin = True
    membership.save(update_fields=["is_admin"])
    notify(membership.player_id, notices.MADE_ADMIN, None, "", **notices.details_of(membership.group))
