"""The chance of a box by plain enumeration of the dice. It imports nothing from the site, and is exact."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

FACES = range(1, 7)
UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]


def points(box, dice):
    counts, faces = sorted(Counter(dice).values()), set(dice)
    if box in UPPER:
        return sum(face for face in dice if face == UPPER.index(box) + 1)
    has_the_dice, worth = {
        "three_of_a_kind": (counts[-1] >= 3, sum(dice)),
        "four_of_a_kind": (counts[-1] >= 4, sum(dice)),
        "full_house": (counts == [2, 3], 25),
        "small_straight": (any(faces >= run for run in ({1, 2, 3, 4}, {2, 3, 4, 5}, {3, 4, 5, 6})), 30),
        "large_straight": (faces in ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}), 40),
        "yatzy": (counts == [5], 50),
        "chance": (True, sum(dice)),
    }[box]
    return worth if has_the_dice else 0


@cache
def chance(box, keep, rolls, joker):
    """Of getting the dice for `box` after keeping `keep`, when every later keep is the best one for that box."""
    throws = _throws(5 - len(keep))
    hits = sum(ways * _after(box, tuple(sorted(keep + fresh)), rolls - 1, joker) for fresh, ways in throws.items())
    return Fraction(hits, throws.total())


@cache
def _throws(dice):
    return Counter(tuple(sorted(faces)) for faces in product(FACES, repeat=dice))


@cache
def _after(box, dice, rolls, joker):
    if points(box, dice):
        return 1
    if rolls:
        return max(chance(box, keep, rolls, joker) for size in range(5) for keep in set(combinations(dice, size)))
    return int(joker and any(points(box, (*four, face)) for four in combinations(dice, 4) for face in FACES))
