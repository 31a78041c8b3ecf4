"""The thirteen boxes, and what five dice are worth in each."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cache

from duels.rules.dice import FACES, Dice


class Box(StrEnum):
    ONES = "ones"
    TWOS = "twos"
    THREES = "threes"
    FOURS = "fours"
    FIVES = "fives"
    SIXES = "sixes"
    THREE_OF_A_KIND = "three_of_a_kind"
    FOUR_OF_A_KIND = "four_of_a_kind"
    FULL_HOUSE = "full_house"
    SMALL_STRAIGHT = "small_straight"
    LARGE_STRAIGHT = "large_straight"
    YATZY = "yatzy"
    CHANCE = "chance"


BOXES = tuple(Box)
UPPER_BOXES = BOXES[:6]
LOWER_BOXES = BOXES[6:]
BONUS = 35


def score(box: Box, dice: Dice) -> int:
    return scores(dice)[box]


def scores(dice: Dice) -> Mapping[Box, int]:
    return _scores(tuple(sorted(dice)))


@cache
def _scores(dice: Dice) -> dict[Box, int]:
    alike = sorted(dice.count(face) for face in set(dice))
    return {
        **{box: face * dice.count(face) for box, face in zip(UPPER_BOXES, FACES, strict=True)},
        Box.THREE_OF_A_KIND: sum(dice) if alike[-1] >= 3 else 0,
        Box.FOUR_OF_A_KIND: sum(dice) if alike[-1] >= 4 else 0,
        Box.FULL_HOUSE: 25 if alike == [2, 3] else 0,
        Box.SMALL_STRAIGHT: 30 if _has_run(dice, 4) else 0,
        Box.LARGE_STRAIGHT: 40 if _has_run(dice, 5) else 0,
        Box.YATZY: 50 if alike == [5] else 0,
        Box.CHANCE: sum(dice),
    }


def _has_run(dice: Dice, length: int) -> bool:
    return any(all(first + step in dice for step in range(length)) for first in dice)
