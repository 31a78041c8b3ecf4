"""What a moderator is shown beside a case."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Measure, User
from duels.models import Duel, Result
from duels.ratings.statistics import history_of
from duels.selectors.damage import passing_over_damage
from duels.selectors.duels import load, played_by
from duels.selectors.viewing import DuelView, view_of
from lobby.moderation.models import Report, Suspicion

LATEST = 10


class Dossier(NamedTuple):
    player: User
    reports: int | None  # not shown to the player themselves
    results: list[Result]
    measures: list[Measure]


class DuelFile(NamedTuple):
    view: DuelView  # a spectator's
    measures: list[Measure]


def about_players(player_ids: Collection[int]) -> Q:
    """The reports or measures that name one of these players, or name nobody and are about a duel of theirs."""
    theirs = Duel.objects.filter(played_by(player_ids), pk=OuterRef("duel_id"))
    return Q(player__in=player_ids) | Q(Exists(theirs), player=None)


def reports_about(player_ids: Collection[int]) -> QuerySet[Report]:
    return Report.objects.filter(about_players(player_ids)).exclude(player=None, reporter__in=player_ids)


def measures_seen_by(moderator_id: int | None) -> QuerySet[Measure]:
    """Not the dismissal of a case about themselves, which would give its reporter away."""
    if moderator_id is None:
        return Measure.objects.all()
    as_partner = Suspicion.objects.filter(partner=moderator_id, handled_with=OuterRef("pk"))
    return Measure.objects.exclude(
        (about_players([moderator_id]) | Q(Exists(as_partner))) & Q(kind=Measure.Kind.DISMISS)
    )


def reports_seen_by(moderator_id: int | None) -> QuerySet[Report]:
    """Not those about themselves, which are for a colleague."""
    return Report.objects.all() if moderator_id is None else Report.objects.exclude(about_players([moderator_id]))


def dossiers(players: Iterable[User | None], moderator_id: int | None = None) -> list[Dossier]:
    return [
        Dossier(
            player,
            None if player.pk == moderator_id else (reports_about([player.pk]) & reports_seen_by(moderator_id)).count(),
            list(history_of(player)[:LATEST]),
            list(measures_seen_by(moderator_id).filter(player=player).order_by("-pk")[:LATEST]),
        )
        for player in players
        if player and not player.is_visitor
    ]


def duel_file(duel_id: str, moderator_id: int | None = None) -> DuelFile | None:
    measures = measures_seen_by(moderator_id).filter(duel_id=duel_id).order_by("-pk")[:LATEST]
    with passing_over_damage(duel_id):
        return DuelFile(view_of(load(duel_id), None), list(measures)) if duel_id else None
    return None
