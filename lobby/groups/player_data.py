from collections.abc import Iterator
from typing import Any

from django.db.models import F

from accounts.models import User
from accounts.models.measures import LONGEST_TITLE
from accounts.players.data import PlayerData, without_names_of
from config.db.paging import in_batches
from lobby.groups.models import Group, GroupResult, Membership, MonthScore, Rivalry
from lobby.groups.selectors import groups_ever_joined_by
from lobby.groups.services import managing, membership
from lobby.groups.services.locks import lock_groups

_RECORD = ["wins", "draws", "losses"]
_KEPT = "It holds no name, and the opponents' points depend on it."


def _export_founded(player: User) -> list[Any]:
    return list(Group.objects.filter(founder=player).order_by("pk").values("id", "founded_at"))


def _export_stays(player: User) -> list[Any]:
    stays = Membership.objects.filter(player=player).order_by("pk")
    return list(stays.values("group", "joined_at", "left_at", "is_admin", "is_barred", name=F("group__name")))


def _export_results(player: User) -> Iterator[Any]:
    results = GroupResult.objects.filter(player=player).order_by("pk")
    return in_batches(results.values("group", "duel_id", "month", "margin", "annulled"))


def _export_months(player: User) -> list[Any]:
    scores = MonthScore.objects.filter(player=player).order_by("group", "month")
    return list(scores.values("group", "month", *_RECORD, "margin"))


def _export_rivalries(player: User) -> list[Any]:
    rivalries = Rivalry.objects.filter(player=player).select_related("opponent").order_by("group", "opponent")
    return [
        {"group": each.group_id, "against": str(each.opponent)} | {name: getattr(each, name) for name in _RECORD}
        for each in rivalries
    ]


def _erase_from_groups(player: User) -> None:
    """Takes the player's name out of their groups' names, and the player out of the groups."""
    for group in lock_groups(groups_ever_joined_by(player)):
        if (without := without_names_of(player, group.name)) != group.name:
            managing.set_name(group, without[:LONGEST_TITLE])
        membership.leave(group.pk, player)


PLAYER_DATA = [
    PlayerData(Group, "groups_founded", _export_founded, kept_because="It belongs to its other members."),
    PlayerData(Membership, "groups", _export_stays, _erase_from_groups),
    PlayerData(GroupResult, "group_duels", _export_results, kept_because=_KEPT),
    PlayerData(MonthScore, "group_months", _export_months, kept_because=_KEPT),
    PlayerData(Rivalry, "group_rivalries", _export_rivalries, kept_because=_KEPT),
]
