from collections.abc import Sequence
from dataclasses import dataclass

from config.live.hub import Event


@dataclass(frozen=True)
class DuelChanged(Event):
    room = "duel"
    version: int
    moves: dict[str, str] | None = None  # the one column that a plain move has changed


@dataclass(frozen=True)
class Reacted(Event):
    room = "duel"
    reaction: str
    player: int
    is_blocked: bool = False


@dataclass(frozen=True)
class TablesChanged(Event):
    room = "tables"
    players: Sequence[int]  # the ids of the players whose own duels have changed
