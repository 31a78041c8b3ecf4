from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from accounts.models import User
from duels.models.terms import Terms
from lobby.tournaments.models import TAKES_PART, UNFINISHED, Entrant, Tournament

_ON_A_PROFILE = 8


class Listing(NamedTuple):
    """A tournament's row in a list."""

    id: int
    name: str
    round: int
    rounds: int
    players: int
    terms: Terms
    starts_at: datetime | None
    ended_at: datetime | None
    is_for_members: bool

    @classmethod
    def of(cls, each: Tournament) -> "Listing":
        """The tournament must come from `with_player_counts`."""
        progress = each.round, each.rounds
        # A set start is dropped if it passes while the organiser is shut out.
        starts_at = each.starts_at if each.due_at else None
        times = starts_at, each.ended_at
        return cls(each.pk, each.name, *progress, vars(each)["players"], each.terms, *times, each.is_for_members)


def tournament_or_404(tournament_id: int) -> Tournament:
    return get_object_or_404(Tournament.objects.select_related("organiser__rating"), pk=tournament_id)


def _count_of(entrants: QuerySet[Entrant]) -> Coalesce:
    return Coalesce(Subquery(entrants.values("tournament").annotate(count=Count("pk")).values("count")), 0)


def with_player_counts() -> QuerySet[Tournament]:
    """Tournaments that are not cancelled, newest first, annotated with their number of `players`."""
    taking_part = (TAKES_PART & Q(tournament__status__in=UNFINISHED)) | ~Q(place=None)
    entrants = Entrant.objects.filter(taking_part, tournament=OuterRef("pk"))
    return Tournament.objects.filter(cancelled=False).annotate(players=_count_of(entrants)).order_by("-pk")


def unfinished_of(player: User) -> QuerySet[Tournament]:
    joined = Entrant.objects.filter(player=player, is_removed=False).values("tournament")
    return with_player_counts().filter(Q(organiser=player) | Q(pk__in=joined), status__in=UNFINISHED)


def places_of(player: User) -> QuerySet[Entrant]:
    """The player's latest final places, each annotated with the number of `players` who had a place."""
    placed = Entrant.objects.exclude(place=None)
    own = placed.filter(player=player).annotate(players=_count_of(placed.filter(tournament=OuterRef("tournament"))))
    return own.select_related("tournament").order_by("-tournament__ended_at")[:_ON_A_PROFILE]


def tournaments_won_by(player: User) -> QuerySet[Tournament]:
    won = Entrant.objects.filter(player=player, place=1).values("tournament")
    return Tournament.objects.filter(pk__in=won).order_by("-ended_at")
