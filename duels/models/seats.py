"""The two sides of a table, and the card that a side's stored moves make."""

from enum import StrEnum
from functools import lru_cache

from duels.rules.card import Card, Rules
from duels.rules.moves import parse_move

SEPARATOR = ","


class Side(StrEnum):
    HOST = "host"
    GUEST = "guest"


@lru_cache(maxsize=16_384)
def card_of(seed: str, bonus_from: int, jokers: int, notation: str) -> Card:
    """The card after these moves. It builds on the card one move earlier, which in live play is still cached."""
    if not notation:
        return Card(Rules(bonus_from, jokers))
    earlier, _, last = notation.rpartition(SEPARATOR)
    return card_of(seed, bonus_from, jokers, earlier).play(parse_move(last), bytes.fromhex(seed))
