"""What the lobby shows, read in a fixed number of queries for any number of viewers."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from accounts.badges import Badge
from accounts.models import Rating
from duels.models import Duel, Result, Status
from duels.selectors import live_duels_of, with_players
from duels.terms import Terms

MAX_TABLES_READ = 2000
MAX_RESULTS = 3
RESULTS_SHOWN_FOR = timedelta(days=7)


class OpenTable(NamedTuple):
    id: str
    host_id: int
    host: Badge
    terms: Terms
    barred: tuple[int, ...]


@dataclass(frozen=True)
class Lobby:
    tables: list[OpenTable]  # the oldest first
    strengths: dict[int, int]  # of the viewers, by id
    duels: dict[int, list[Duel]]  # the viewers' unfinished ones
    results: dict[int, list[Result]]  # the viewers' latest


def read_lobby(viewer_ids: Collection[int]) -> Lobby:
    duels = defaultdict(list)
    for duel in live_duels_of(viewer_ids).order_by("opened_at"):
        for seat in duel.seats:
            if seat.player_id:
                duels[seat.player_id].append(duel)
    strengths = {rating.pk: rating.strength for rating in Rating.objects.filter(pk__in=viewer_ids)}
    return Lobby(open_tables(), strengths, duels, _latest_results(viewer_ids))


def _latest_results(player_ids: Collection[int]) -> dict[int, list[Result]]:
    recent = Result.objects.filter(player__in=player_ids, ended_at__gte=timezone.now() - RESULTS_SHOWN_FOR)
    numbered = recent.annotate(place=Window(RowNumber(), partition_by="player", order_by="-ended_at"))
    results = defaultdict(list)
    for result in numbered.filter(place__lte=MAX_RESULTS).select_related("opponent__rating").order_by("-ended_at"):
        results[result.player_id].append(result)
    return results


def open_tables() -> list[OpenTable]:
    waiting = with_players().filter(status=Status.WAITING).order_by("-opened_at")[:MAX_TABLES_READ]
    return [
        OpenTable(duel.pk, duel.host.pk, Badge.of(duel.host), duel.terms, tuple(duel.barred))
        for duel in reversed(waiting)
        if duel.host
    ]
