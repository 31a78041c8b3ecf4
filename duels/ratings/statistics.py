"""A player's statistics. They come from results that count, so never from an unfinished, void or annulled duel."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet, Sum

from accounts.models import User
from duels.models import Outcome, Result, Tally
from duels.selectors.duels import in_histories

CHART_LENGTH = 100
FORM_LENGTH = 10
BEST_CARDS = 3
_COUNTS = {
    "wins": Count("pk", filter=Q(outcome=Outcome.WIN)),
    "draws": Count("pk", filter=Q(outcome=Outcome.DRAW)),
    "losses": Count("pk", filter=Q(outcome=Outcome.LOSS)),
}


class HeadToHead(NamedTuple):
    """One player's score against another."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def duels(self) -> int:
        return sum(self)


def tally_of(player: User) -> Tally:
    return Tally.objects.filter(player=player.pk).first() or Tally(player=player)


def add_to_tally(result: Result) -> None:
    tally, _ = Tally.objects.select_for_update().get_or_create(player_id=result.player_id)
    tally.wins += result.outcome == Outcome.WIN
    tally.draws += result.outcome == Outcome.DRAW
    tally.losses += result.outcome == Outcome.LOSS
    tally.points += result.total
    tally.best = max(tally.best, result.total)
    tally.bonuses += result.bonus
    tally.yatzys += result.yatzy
    tally.save()


def recount_tally(player_id: int) -> None:
    # Locked before counting, so that a result which arrives meanwhile is added afterwards.
    list(Tally.objects.select_for_update().filter(player=player_id))
    compute_tally(player_id).save()


def compute_tally(player_id: int) -> Tally:
    """An unsaved tally of a player's results."""
    sums = Result.objects.filter(player=player_id, counts=True).aggregate(
        **_COUNTS,
        points=Sum("total", default=0),
        best=Max("total", default=0),
        bonuses=Count("pk", filter=Q(bonus=True)),
        yatzys=Count("pk", filter=Q(yatzy=True)),
    )
    return Tally(player_id=player_id, **sums)


def head_to_heads(player: User, opponents: Collection[User]) -> dict[int, HeadToHead]:
    """The player's score against each of these opponents, by the opponent's id, in one query."""
    results = player.results.filter(counts=True, opponent__in=opponents)
    rows = results.values("opponent").annotate(**_COUNTS).values_list("opponent", *HeadToHead._fields)
    return defaultdict(HeadToHead, {opponent_id: HeadToHead(*counts) for opponent_id, *counts in rows})


def head_to_head(player: User, opponent: User) -> HeadToHead:
    return head_to_heads(player, [opponent])[opponent.pk]


def history_of(player: User) -> QuerySet[Result]:
    return player.results.filter(in_histories()).select_related("opponent__rating").order_by("-ended_at")


def recent_form(player: User) -> list[Result]:
    """The player's latest results, oldest first."""
    return list(player.results.filter(counts=True).order_by("-ended_at")[:FORM_LENGTH])[::-1]


def best_cards(player: User) -> QuerySet[Result]:
    best = player.results.filter(counts=True, total__gt=0).order_by("-total", "ended_at")
    return best.select_related("opponent__rating")[:BEST_CARDS]


def strengths_of(player: User) -> list[tuple[datetime, int]]:
    """The strength after each of the latest changes, oldest first, with the one before them."""
    changes = list(player.rating_changes.order_by("-pk")[:CHART_LENGTH])[::-1]
    start = [(changes[0].made_at, round(changes[0].mu_before))] if changes else []
    return start + [(change.made_at, round(change.mu_after)) for change in changes]


def points_lost_by(player: User) -> list[tuple[datetime, float]]:
    """The points that the player lost on each of their latest cards, oldest first."""
    latest = player.results.filter(counts=True).order_by("-ended_at").values_list("ended_at", "lost")[:CHART_LENGTH]
    return [(ended_at, lost) for ended_at, lost in reversed(list(latest)) if lost is not None]
