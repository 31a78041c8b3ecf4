"""What the lobby shows, read in a fixed number of queries for any number of viewers."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from accounts.badges import Badge
from accounts.models import Rating
from duels.models import Duel, Status
from duels.selectors import live_duels_of, with_players
from duels.terms import Terms

MAX_TABLES_READ = 2000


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


def read_lobby(viewer_ids: Collection[int]) -> Lobby:
    duels = defaultdict(list)
    for duel in live_duels_of(viewer_ids).order_by("opened_at"):
        for seat in duel.seats:
            if seat.player_id:
                duels[seat.player_id].append(duel)
    strengths = {rating.pk: rating.strength for rating in Rating.objects.filter(pk__in=viewer_ids)}
    return Lobby(open_tables(), strengths, duels)


def open_tables() -> list[OpenTable]:
    waiting = with_players().filter(status=Status.WAITING).order_by("-opened_at")[:MAX_TABLES_READ]
    return [
        OpenTable(duel.pk, duel.host.pk, Badge.of(duel.host), duel.terms, tuple(duel.barred))
        for duel in reversed(waiting)
        if duel.host
    ]
