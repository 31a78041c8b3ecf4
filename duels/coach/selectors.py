"""A player's habits, beside those of players of their strength."""

from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Abs

from accounts.models import Rating, User
from duels.coach.habits import Habit
from duels.coach.models import Puzzle, Study

LATEST_CARDS = 50
NEAR = 150  # in strength
MOST_PEERS, CARDS_OF_EACH = 20, 25
EXAMPLES = 3

Lost = dict[str, float]  # by habit


class Peers(NamedTuple):
    players: int
    cards: list[Lost]


def per_card(cards: Sequence[Lost], habit: Habit) -> float:
    return fmean(card.get(habit, 0) for card in cards)


def cards_of(player: User) -> list[tuple[datetime, Lost]]:
    """The latest whole cards, oldest first."""
    own = _whole_cards().filter(player=player, result__duel__annulled=False)
    return [(at, lost or {}) for at, lost in own.values_list("ended_at", "lost")[:LATEST_CARDS]][::-1]


def peers_of(player: User) -> Peers:
    """Only from results that count, so never from dice that are sealed."""
    mu, public = player.rating.mu, _whole_cards().filter(result__counts=True)
    near = Rating.objects.filter(mu__range=(mu - NEAR, mu + NEAR), player__is_active=True).exclude(pk=player.pk)
    nearest = near.filter(Exists(public.filter(player=OuterRef("pk")))).order_by(Abs(F("mu") - mu), "pk")
    # Each one's own date, so that a long history costs nothing.
    since = Subquery(public.filter(player=OuterRef("pk")).values("ended_at")[CARDS_OF_EACH - 1 : CARDS_OF_EACH])
    latest = Q(pk__in=[])
    for peer_id, at in nearest.annotate(since=since).values_list("pk", "since")[:MOST_PEERS]:
        latest |= Q(player=peer_id, ended_at__gte=at) if at else Q(player=peer_id)
    rows = list(public.filter(latest).values_list("player", "lost"))
    return Peers(len({player_id for player_id, _lost in rows}), [lost or {} for _player_id, lost in rows])


def examples_of(player: User, habit: Habit, since: datetime) -> list[Puzzle]:
    """The costliest, and none alike in both dice and move."""
    own = Puzzle.objects.filter(player=player, habit=habit, made_at__gte=since, result__duel__annulled=False)
    distinct: dict[object, Puzzle] = {}
    for puzzle in own.select_related("result").order_by("-lost")[: 10 * EXAMPLES]:
        distinct.setdefault((puzzle.move, *sorted(puzzle.card.dice)), puzzle)
    return list(distinct.values())[:EXAMPLES]


def export_studies(player: User) -> list[Any]:
    return list(Study.objects.filter(player=player).order_by("ended_at").values("lost", duel=F("result__duel")))


def export_puzzles(player: User) -> list[Any]:
    fields = "position", "move", "lost", "habit", "tries", "streak", "answer", "due_at"
    return list(Puzzle.objects.filter(player=player).order_by("pk").values(*fields, duel=F("result__duel")))


def _whole_cards() -> QuerySet[Study]:
    return Study.objects.filter(lost__isnull=False).order_by("-ended_at")
