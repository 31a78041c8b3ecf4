from collections.abc import Iterator
from typing import Any

from django.db.models import F

from accounts.models import User
from accounts.players.data import PlayerData
from config.db.paging import in_batches
from duels.coach.models import Puzzle, StartingCard, Study


def _export_studies(player: User) -> Iterator[Any]:
    studies = Study.objects.filter(player=player).order_by("ended_at")
    return in_batches(studies.values("lost", "gambled", duel=F("result__duel")))


def _export_puzzles(player: User) -> Iterator[Any]:
    fields = "position", "move", "lost", "habit", "tries", "streak", "answer", "due_at"
    return in_batches(Puzzle.objects.filter(player=player).order_by("pk").values(*fields, duel=F("result__duel")))


PLAYER_DATA = [
    PlayerData(Study, "habits", _export_studies, lambda player: Study.objects.filter(player=player).delete()),
    PlayerData(Puzzle, "training", _export_puzzles, lambda player: Puzzle.objects.filter(player=player).delete()),
    PlayerData(StartingCard, kept_because="It only marks a duel. What came of it is in the ledger."),
]
