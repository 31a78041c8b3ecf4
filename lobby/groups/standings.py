"""Reads a group's tables from the stored sums, so the cost does not grow with the number of duels.

A banned or deleted player has no line and no title. Those who played them keep their points.
"""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from accounts.models import User
from accounts.players.badges import Badge
from accounts.players.blocks import blocks_of
from accounts.players.sanctions import bans_not_undone
from lobby.groups.models import Group, MonthScore, Rivalry
from lobby.tournaments.presenters.page import points_text

_HALF_POINTS = 2 * F("wins") + F("draws")


class Person(NamedTuple):
    """Somebody in a group's tables, as one viewer sees them."""

    id: int
    badge: Badge
    is_member: bool
    is_viewer: bool
    can_be_challenged: bool


People = dict[int, Person]


class Line(NamedTuple):
    """A line of a month's table. A member who has no duel in that month has no place."""

    place: int | None
    person: Person
    score: MonthScore

    @property
    def points(self) -> float:
        return self.score.half_points / 2

    @property
    def points_text(self) -> str:
        return points_text(self.score.half_points)

    @property
    def leads(self) -> bool:
        return self.place == 1 and self.points > 0


class Title(NamedTuple):
    month: date
    champions: list[Line]  # several if they are level on points and on margin


def people_of(group: Group, viewer: User) -> People:
    """The members, and the former members who have results, in the order of their names."""
    stays = group.memberships.filter(player=OuterRef("pk"))
    players = (
        User.objects.filter(pk__in=group.memberships.values("player"), deleted_at=None)
        .exclude(pk__in=bans_not_undone().values("player"))
        .annotate(is_member=Exists(stays.filter(left_at=None)))
        .annotate(has_results=Exists(group.rivalries.filter(player=OuterRef("pk"))))
    )
    out_of_reach = {viewer.pk, *blocks_of([viewer.pk])[viewer.pk].players}
    return {
        player.pk: Person(
            player.pk,
            Badge.of(player),
            player.is_member,
            is_viewer=player == viewer,
            can_be_challenged=player.is_member and player.is_active and player.pk not in out_of_reach,
        )
        for player in players.select_related("rating").order_by("name_key")
        if player.is_member or player.has_results
    }


def table_of(group: Group, month: date, people: People) -> list[Line]:
    """The month's lines, the best first. While the month runs, the members who have yet to play come last."""
    scores = {score.player_id: score for score in group.scores.filter(month=month)}
    ranks = {pk: (-scores[pk].half_points, -scores[pk].margin) for pk in people if pk in scores}
    places: dict[tuple[int, int], int] = {}
    lines = [
        Line(places.setdefault(ranks[pk], position), people[pk], scores[pk])
        for position, pk in enumerate(sorted(ranks, key=ranks.__getitem__), 1)
    ]
    if month == group.current_month:
        lines += [Line(None, each, MonthScore()) for each in people.values() if each.is_member and each.id not in ranks]
    return lines


def _contending_scores() -> QuerySet[MonthScore]:
    """The scores that could win a month. A title needs at least a draw."""
    scores = MonthScore.objects.filter(player__deleted_at=None).exclude(player__in=bans_not_undone().values("player"))
    return scores.exclude(wins=0, draws=0)


def _top_scores() -> QuerySet[MonthScore]:
    """The scores that no other beats in their group and month."""
    scores = _contending_scores().annotate(halves=_HALF_POINTS)
    is_better = Q(halves__gt=OuterRef("halves")) | Q(halves=OuterRef("halves"), margin__gt=OuterRef("margin"))
    return scores.exclude(Exists(scores.filter(is_better, group=OuterRef("group"), month=OuterRef("month"))))


def months_with_a_champion(group: Group) -> "QuerySet[MonthScore, date]":
    past = _contending_scores().filter(group=group, month__lt=group.current_month)
    return past.order_by("-month").values_list("month", flat=True).distinct()


def champion_scores(group: Group, months: Collection[date]) -> QuerySet[MonthScore]:
    return _top_scores().filter(group=group, month__in=months).order_by("-month", "player")


def months_won_by(player: User) -> list[MonthScore]:
    """The player's titles in every group that a moderator has not closed, the latest first."""
    scores = _top_scores().filter(player=player, group__is_closed=False).select_related("group")
    return [score for score in scores.order_by("-month", "group") if score.month < score.group.current_month]


def titles_of(group: Group, months: Collection[date], people: People) -> list[Title]:
    champions: dict[date, list[Line]] = {}
    for score in champion_scores(group, months):
        if person := people.get(score.player_id):  # A ban may have been undone since `people` was read.
            champions.setdefault(score.month, []).append(Line(1, person, score))
    return [Title(*each) for each in champions.items()]


class GridRow(NamedTuple):
    person: Person
    cells: list[tuple[Person, Rivalry | None]]


def grid_of(group: Group, rows: list[Person], columns: list[Person]) -> list[GridRow]:
    """Each row's record against each column, for all time. It is None for two who have never played."""
    found = group.rivalries.filter(player__in=[each.id for each in rows], opponent__in=[each.id for each in columns])
    records = {(each.player_id, each.opponent_id): each for each in found}
    return [GridRow(row, [(column, records.get((row.id, column.id))) for column in columns]) for row in rows]
