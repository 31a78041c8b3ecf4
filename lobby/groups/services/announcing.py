"""Tells the members who won the month. They are told once, even if a moderator's decision later moves the title."""

from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.notices.inbox import notify
from config.db.transactions import retried_transaction
from lobby.groups import months, notices
from lobby.groups.models import Group
from lobby.groups.services.locks import lock_groups
from lobby.groups.standings import champion_scores

BATCH = 20
GRACE = timedelta(seconds=2)  # A duel that ended just before midnight may not have been committed yet.


def backlog() -> QuerySet[Group]:
    return Group.objects.filter(announce_at__lte=timezone.now() - GRACE)


def announce_champions() -> bool:
    """A job. Returns whether there may be more to do."""
    group_ids = list(backlog().order_by("announce_at").values_list("pk", flat=True)[:BATCH])
    for group_id in group_ids:
        _announce_next_month(group_id)
    return bool(group_ids)


@retried_transaction
def _announce_next_month(group_id: int) -> None:
    for group in lock_groups(backlog().filter(pk=group_id)):  # Another process may have been first.
        _tell_members(group, group.unannounced_month)
        group.announce_after(months.after(group.unannounced_month))
        group.save()


def _tell_members(group: Group, month: date) -> None:
    champion_ids = [score.player_id for score in champion_scores(group, [month])]
    if not champion_ids:
        return
    details = notices.details_of(group) | {"month": month.isoformat()}
    is_shared = len(champion_ids) > 1
    for player_id in group.memberships.current().values_list("player", flat=True):
        if player_id in champion_ids:
            kind = notices.YOU_SHARE_THE_MONTH if is_shared else notices.YOU_WON_THE_MONTH
        else:
            kind = notices.MONTH_SHARED if is_shared else notices.MONTH_WON
        notify(player_id, kind, champion_ids[0], "", **details)
