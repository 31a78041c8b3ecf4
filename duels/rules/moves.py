"""Moves and their notation: `roll 5 5 6`, `score yatzy joker 2 5`, `close`."""

from dataclasses import dataclass
from functools import lru_cache

from duels.rules.dice import DICE, FACES, Dice
from duels.rules.errors import MalformedMove
from duels.rules.scoring import Box


@dataclass(frozen=True, slots=True)
class Roll:
    keep: Dice = ()

    def __str__(self) -> str:
        return " ".join(["roll", *map(str, sorted(self.keep))])


@dataclass(frozen=True, slots=True)
class Joker:
    old: int
    new: int


@dataclass(frozen=True, slots=True)
class Score:
    box: Box
    joker: Joker | None = None

    def __str__(self) -> str:
        joker = f" joker {self.joker.old} {self.joker.new}" if self.joker else ""
        return f"score {self.box}{joker}"


@dataclass(frozen=True, slots=True)
class Close:
    def __str__(self) -> str:
        return "close"


Move = Roll | Score | Close

_FACE_WORDS = {str(face): face for face in FACES}


@lru_cache(maxsize=2048)  # enough for every possible move
def parse_move(text: str) -> Move:
    match text.split():
        case ["roll", *faces] if len(faces) <= DICE:
            return Roll(tuple(sorted(map(_face, faces))))
        case ["score", box]:
            return Score(_box(box))
        case ["score", box, "joker", old, new]:
            return Score(_box(box), Joker(_face(old), _face(new)))
        case ["close"]:
            return Close()
    raise MalformedMove("a move is 'roll [FACE...]', 'score BOX [joker FACE FACE]' or 'close'")


def _face(word: str) -> int:
    if word not in _FACE_WORDS:
        raise MalformedMove(f"{word[:20]!r} is not a face from 1 to 6")
    return _FACE_WORDS[word]


def _box(word: str) -> Box:
    try:
        return Box(word)
    except ValueError:
        raise MalformedMove(f"{word[:20]!r} is not a box") from None
