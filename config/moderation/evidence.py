"""What a moderator is shown beside a case."""

from collections.abc import Iterable
from typing import NamedTuple

from accounts.models import Measure, Report, User
from duels.models import Result
from duels.selectors import load
from duels.sight import DuelView, view_of
from duels.statistics import history_of

LATEST = 10


class Dossier(NamedTuple):
    player: User
    reports: int
    results: list[Result]
    measures: list[Measure]


class DuelFile(NamedTuple):
    view: DuelView  # a spectator's
    measures: list[Measure]


def dossiers(players: Iterable[User | None]) -> list[Dossier]:
    return [
        Dossier(
            player,
            Report.objects.filter(player=player).count(),
            list(history_of(player)[:LATEST]),
            list(player.measures.order_by("-pk")[:LATEST]),
        )
        for player in players
        if player
    ]


def duel_file(duel_id: str) -> DuelFile | None:
    measures = Measure.objects.filter(duel_id=duel_id).order_by("-pk")[:LATEST]
    return DuelFile(view_of(load(duel_id), None), list(measures)) if duel_id else None
