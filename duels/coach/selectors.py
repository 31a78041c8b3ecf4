"""A player's habits, beside those of players of their strength."""

from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from duels.coach.analysis.habits import Habit
from duels.coach.models import Puzzle, Study
from duels.models import Rating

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
    others = Rating.objects.filter(Exists(public.filter(player=OuterRef("pk"))), player__is_active=True)
    others = others.exclude(pk=player.pk)
    # Each one's own date, so that a long history costs nothing.
    since = Subquery(public.filter(player=OuterRef("pk")).values("ended_at")[CARDS_OF_EACH - 1 : CARDS_OF_EACH])
    # Outwards from the player both ways, so that a crowd costs nothing either.
    above = others.filter(mu__gte=mu, mu__lte=mu + NEAR).order_by("mu")
    below = others.filter(mu__lt=mu, mu__gte=mu - NEAR).order_by("-mu")
    near = [row for side in (above, below) for row in side.values_list("mu", "pk", since)[:MOST_PEERS]]
    latest = Q(pk__in=[])
    for _mu, peer_id, at in sorted(near, key=lambda row: (abs(row[0] - mu), row[1]))[:MOST_PEERS]:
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


def _whole_cards() -> QuerySet[Study]:
    return Study.objects.filter(lost__isnull=False).order_by("-ended_at")
