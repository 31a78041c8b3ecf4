"""A duel's row holds both seats. A `Seat` reads and writes one side's columns."""

from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from accounts.models import User
from duels.rules.card import Card, Rules
from duels.rules.moves import Move, parse_move

if TYPE_CHECKING:
    from duels.models import Duel

T = TypeVar("T")
SEPARATOR = ","


class Side(StrEnum):
    HOST = "host"
    GUEST = "guest"


class _Column(Generic[T]):
    def __init__(self, suffix: str) -> None:
        self.suffix = suffix

    def __get__(self, seat: "Seat", owner: type) -> T:
        return cast(T, getattr(seat.duel, seat.side + self.suffix))

    def __set__(self, seat: "Seat", value: T) -> None:
        setattr(seat.duel, seat.side + self.suffix, value)


class Seat:
    player = _Column[User | None]("")
    player_id = _Column[int | None]("_id")
    notation = _Column[str]("_moves")
    # Before the first roll, when the player is unseated; after it, when the card closes.
    deadline = _Column[datetime | None]("_deadline")
    done_at = _Column[datetime | None]("_done_at")
    # The table's maximum strength, should the other player leave. It is fixed before anybody has seen a die.
    limit = _Column[int | None]("_limit")

    def __init__(self, duel: "Duel", side: Side) -> None:
        self.duel = duel
        self.side = side

    @property
    def other(self) -> "Seat":
        return Seat(self.duel, Side.GUEST if self.side is Side.HOST else Side.HOST)

    @property
    def started(self) -> bool:
        return bool(self.notation)

    @property
    def running(self) -> bool:
        return self.started and not self.done_at

    @property
    def move_count(self) -> int:
        return self.notation.count(SEPARATOR) + 1 if self.notation else 0

    @property
    def last_move(self) -> str:
        return self.notation.rpartition(SEPARATOR)[2]

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(parse_move(text) for text in self.notation.split(SEPARATOR) if text)

    @property
    def card(self) -> Card:
        return _card(self.duel.seed, self.duel.bonus_from, self.duel.jokers, self.notation)

    def add(self, move: Move) -> None:
        """Raises `IllegalMove`, and then the seat is as it was."""
        notation = f"{self.notation}{SEPARATOR}{move}" if self.notation else str(move)
        _card(self.duel.seed, self.duel.bonus_from, self.duel.jokers, notation)
        self.notation = notation


@lru_cache(maxsize=16_384)
def _card(seed: str, bonus_from: int, jokers: int, notation: str) -> Card:
    # Built on the card one move earlier, which in live play is still in the cache.
    if not notation:
        return Card(Rules(bonus_from, jokers))
    earlier, _, last = notation.rpartition(SEPARATOR)
    return _card(seed, bonus_from, jokers, earlier).play(parse_move(last), bytes.fromhex(seed))
