import re
from itertools import product

import pytest

from duels.rules.scoring import BOXES, score


def by_the_book(dice):
    """Each box stated again, as a pattern over the sorted faces."""
    text = "".join(map(str, sorted(dice)))
    distinct = "".join(sorted(set(text)))
    upper = ["ones", "twos", "threes", "fours", "fives", "sixes"]
    return {
        **{name: sum(die for die in dice if die == face) for face, name in enumerate(upper, 1)},
        "three_of_a_kind": sum(dice) if re.search(r"(.)\1\1", text) else 0,
        "four_of_a_kind": sum(dice) if re.search(r"(.)\1\1\1", text) else 0,
        "full_house": 25 if re.fullmatch(r"(.)\1(?!\1)(.)\2\2|(.)\3\3(?!\3)(.)\4", text) else 0,
        "small_straight": 30 if re.search("1234|2345|3456", distinct) else 0,
        "large_straight": 40 if text in ("12345", "23456") else 0,
        "yatzy": 50 if len(distinct) == 1 else 0,
        "chance": sum(dice),
    }


def test_all_7776_rolls_in_every_box():
    for dice in product(range(1, 7), repeat=5):
        assert {box: score(box, dice) for box in BOXES} == by_the_book(dice), dice


@pytest.mark.parametrize(
    ("dice", "box", "points"),
    [
        ("12334", "small_straight", 30),
        ("12346", "small_straight", 30),
        ("55521", "three_of_a_kind", 18),
        ("33333", "four_of_a_kind", 15),
        ("33333", "full_house", 0),
    ],
)
def test_scores_that_are_easy_to_get_wrong(dice, box, points):
    assert score(box, tuple(map(int, dice))) == points
