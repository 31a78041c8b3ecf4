from functools import cache
from itertools import combinations, product

import pytest

from duels.rules.card import Card, Rules
from duels.rules.scoring import BOXES, Box, score
from duels.solver.outlook import expected_total


def with_only(*boxes):
    return sum(1 << place for place, box in enumerate(BOXES) if box not in boxes)


@pytest.mark.parametrize(
    ("bonus_from", "jokers", "figure"), [(63, 0, 245.8708), (63, 3, 307.4382), (64, 0, 243.9897), (64, 3, 306.3582)]
)
def test_the_expected_score_of_a_whole_card(values, bonus_from, jokers, figure):
    assert expected_total(values, Card(Rules(bonus_from, jokers))) == pytest.approx(figure, abs=0.001)


@pytest.mark.parametrize(
    ("box", "jokers", "figure"),
    [(Box.CHANCE, 0, 23.3333), (Box.CHANCE, 1, 26.5235), (Box.YATZY, 0, 2.3014), (Box.YATZY, 1, 14.5397)],
)
def test_the_expected_score_of_a_last_box(values, box, jokers, figure):
    assert values[with_only(box), 0, jokers] == pytest.approx(figure, abs=0.001)


@pytest.mark.parametrize("needs", [12, 25])
def test_a_race_for_the_bonus_agrees_with_brute_force(values, needs):
    """With only Fours open, 12 can be reached and 25 cannot."""

    def points(dice):
        return score(Box.FOURS, dice) + 35 * (score(Box.FOURS, dice) >= needs)

    @cache
    def keep(kept, rolls_left):
        rolls = list(product(range(1, 7), repeat=5 - len(kept)))
        return sum(hand(tuple(sorted(kept + roll)), rolls_left - 1) for roll in rolls) / len(rolls)

    @cache
    def hand(dice, rolls_left):
        if not rolls_left:
            return max(points((*four, face)) for four in combinations(dice, 4) for face in range(1, 7))
        return max(points(dice), *(keep(kept, rolls_left) for size in range(5) for kept in combinations(dice, size)))

    assert values[with_only(Box.FOURS), needs, 1] == pytest.approx(keep((), 3), abs=0.001)
