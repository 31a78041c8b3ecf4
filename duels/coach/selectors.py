"""Reads the habits of a player, and of their peers: the players of about the same strength."""

from collections.abc import Sequence
from datetime import datetime
from statistics import fmean

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from duels.coach.analysis.habits import Habit
from duels.coach.models import Puzzle, Study
from duels.models import Rating

LATEST_CARDS = 50
NEAR = 150  # the largest difference in strength to a peer
MOST_PEERS, CARDS_OF_EACH = 20, 25
EXAMPLES = 2

Lost = dict[str, float]  # the points that one card lost, by habit


def per_card(cards: Sequence[Lost], habit: Habit) -> float:
    return fmean(card.get(habit, 0) for card in cards)


def cards_of(player: User) -> list[tuple[datetime, Lost]]:
    """When the player's latest complete cards ended and what they lost to each habit, oldest first."""
    own = _own_cards(player).filter(is_outdated=False)
    return [(at, lost or {}) for at, lost in own.values_list("ended_at", "lost")[:LATEST_CARDS]][::-1]


def points_lost(player: User, most: int | None = None, since: datetime | None = None) -> list[tuple[datetime, float]]:
    """When the player's latest complete cards ended and all the points that they lost, oldest first."""
    own = _own_cards(player).filter(ended_at__gte=since) if since else _own_cards(player)
    rows = own.values_list("ended_at", "lost", "gambled")[:most]
    return [(at, sum((lost or {}).values()) + gambled) for at, lost, gambled in rows][::-1]


def peers_of(player: User) -> tuple[int, list[Lost]]:
    """The number of peers, and their latest cards. Only results that count are read, so no sealed card leaks."""
    mu, public = player.rating.mu, _whole_cards().filter(result__counts=True, is_outdated=False)
    others = Rating.objects.filter(Exists(public.filter(player=OuterRef("pk"))), player__is_active=True)
    others = others.exclude(pk=player.pk)
    # The date of each peer's oldest card to read, so that a long history does not slow the query.
    since = Subquery(public.filter(player=OuterRef("pk")).values("ended_at")[CARDS_OF_EACH - 1 : CARDS_OF_EACH])
    # Two limited queries, upward and downward from the player's strength, stay fast however many players there are.
    above = others.filter(mu__gte=mu, mu__lte=mu + NEAR).order_by("mu")
    below = others.filter(mu__lt=mu, mu__gte=mu - NEAR).order_by("-mu")
    near = [row for side in (above, below) for row in side.values_list("mu", "pk", since)[:MOST_PEERS]]
    latest = Q(pk__in=[])
    for _mu, peer_id, at in sorted(near, key=lambda row: (abs(row[0] - mu), row[1]))[:MOST_PEERS]:
        latest |= Q(player=peer_id, ended_at__gte=at) if at else Q(player=peer_id)
    rows = list(public.filter(latest).values_list("player", "lost"))
    return len({player_id for player_id, _lost in rows}), [lost or {} for _player_id, lost in rows]


def examples_of(player: User, habit: Habit, since: datetime) -> list[Puzzle]:
    """The player's costliest mistakes of one habit, without two that have the same dice and the same move."""
    own = Puzzle.objects.filter(player=player, habit=habit, made_at__gte=since, result__duel__annulled=False)
    own = own.filter(result__study__is_outdated=False)
    distinct: dict[object, Puzzle] = {}
    for puzzle in own.select_related("result").order_by("-lost")[: 10 * EXAMPLES]:
        distinct.setdefault((puzzle.move, *sorted(puzzle.card.dice)), puzzle)
    return list(distinct.values())[:EXAMPLES]


def _own_cards(player: User) -> QuerySet[Study]:
    return _whole_cards().filter(player=player, result__duel__annulled=False)


def _whole_cards() -> QuerySet[Study]:
    return Study.objects.filter(lost__isnull=False).order_by("-ended_at")
