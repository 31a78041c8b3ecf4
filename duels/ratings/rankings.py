"""The rankings by this month's wins and by accuracy. Both read rated duels only.

A player's figures are counted again from their results, and never adjusted, because an annulment can bring an older
result back in. Whoever recounts holds the lock on the player's rating, so two recounts cannot overwrite each other.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from duels.models import Accuracy, MonthWins, Outcome, Result
from duels.rules.moves import Close

WINS_PER_OPPONENT = 4  # in a month, so that playing more people beats playing one person all day
FEWEST_CARDS = 10
LATEST_CARDS = 20  # Older cards drop out, so that a player who improves can climb.
PLACES = 1000  # A ranking ends here, so that finding a place costs the same on a site of any size.


class Placing(NamedTuple):
    place: int
    player_id: int
    figure: float


def this_month() -> date:
    return timezone.now().astimezone(UTC).date().replace(day=1)


def by_wins() -> list[Placing]:
    rows = MonthWins.objects.filter(month=this_month(), wins__gt=0, player__is_active=True)
    return _placed(rows.order_by("-wins", "player").values_list("player", "wins")[:PLACES])


def by_accuracy() -> list[Placing]:
    rows = Accuracy.objects.filter(lost__isnull=False, player__is_active=True)
    return _placed(rows.order_by("lost", "player").values_list("player", "lost")[:PLACES])


def _placed(rows: Iterable[tuple[int, Any]]) -> list[Placing]:
    """Players with the same figure share a place."""
    places: dict[float, int] = {}
    return [Placing(places.setdefault(figure, number), pk, figure) for number, (pk, figure) in enumerate(rows, 1)]


def wins_this_month(player_id: int) -> int:
    row = MonthWins.objects.filter(player=player_id, month=this_month()).first()
    return row.wins if row else 0


def accuracy_of(player_id: int) -> Accuracy:
    return Accuracy.objects.filter(player=player_id).first() or Accuracy(cards=0)


def recount_wins(player_id: int) -> None:
    month = this_month()
    MonthWins(player_id=player_id, month=month, wins=_count_wins(player_id, month)).save()


def recount_accuracy(player_id: int) -> None:
    _compute_accuracy(player_id).save()


def recount(player_id: int) -> None:
    recount_wins(player_id)
    recount_accuracy(player_id)


def findings(player_id: int) -> Iterator[str]:
    """For `manage.py audit`: compares a player's stored figures with their results."""
    if wins_this_month(player_id) != _count_wins(player_id, this_month()):
        yield "this month's wins differ from the results"
    stored, counted = accuracy_of(player_id), _compute_accuracy(player_id)
    if (stored.cards, stored.lost) != (counted.cards, counted.lost):
        yield "the accuracy differs from the results"


def _rated_results(player_id: int) -> QuerySet[Result]:
    return Result.objects.filter(player=player_id, counts=True, strength_after__isnull=False)


def _count_wins(player_id: int, month: date) -> int:
    start = datetime(month.year, month.month, 1, tzinfo=UTC)
    won = _rated_results(player_id).filter(outcome=Outcome.WIN, ended_at__gte=start)
    by_opponent = won.values("opponent").annotate(wins=Count("pk")).values_list("wins", flat=True)
    return sum(min(wins, WINS_PER_OPPONENT) for wins in by_opponent)


def _compute_accuracy(player_id: int) -> Accuracy:
    as_host = Q(duel__host=player_id, duel__host_moves__endswith=str(Close()))
    as_guest = Q(duel__guest=player_id, duel__guest_moves__endswith=str(Close()))
    whole = _rated_results(player_id).filter(lost__isnull=False).exclude(as_host | as_guest)
    losses: list[Any] = list(whole.order_by("-ended_at").values_list("lost", flat=True)[:LATEST_CARDS])
    lost = round(fmean(losses), 1) if len(losses) >= FEWEST_CARDS else None
    return Accuracy(player_id=player_id, cards=len(losses), lost=lost)
