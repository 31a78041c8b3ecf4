"""The second table: the chance that best play earns the bonus."""

from math import comb, sqrt
from random import Random

import numpy as np
import pytest

from duels.rules.card import Card, Rules, play_all
from duels.rules.moves import parse_move
from duels.solver.bots import choose
from duels.solver.build import build
from duels.solver.outlook import outlooks, used_by
from tests.support.duels import EXAMPLE

CARDS = 1500


def bonuses_from(start, values, rng):
    """Best play, on dice of its own for each card."""
    seeds, cards = [rng.randbytes(32) for _ in range(CARDS)], [start] * CARDS
    for played in range(len(start.rounds), 13):
        for place, outlook in enumerate(outlooks(values, cards)):
            while len(cards[place].rounds) == played:
                cards[place] = cards[place].play(choose(outlook, cards[place], 0, rng), seeds[place])
    return sum(bool(card.bonus) for card in cards)


def after(*moves, **rules):
    return play_all(Rules(**rules), bytes.fromhex(EXAMPLE["seed"]), map(parse_move, moves))


@pytest.mark.thorough
@pytest.mark.parametrize(
    "start",
    [Card(Rules()), Card(Rules(63, 0)), after("roll", "score sixes", "roll", "score yatzy", "roll", "score chance")],
)
def test_simulated_cards_earn_the_bonus_as_often_as_it_says(tables, start):
    chance = float(tables.chances[used_by(start), start.bonus_needs, start.jokers_left])
    assert 0.05 < chance < 0.95
    deviation = sqrt(CARDS * chance * (1 - chance))
    assert abs(bonuses_from(start, tables.values, Random(15)) - CARDS * chance) < 3 * deviation


def test_with_only_sixes_open_it_is_the_chance_of_that_many_sixes(tables):
    only_sixes, each = 2**13 - 1 - 2**5, 1 - (5 / 6) ** 3
    exactly = [comb(5, count) * each**count * (1 - each) ** (5 - count) for count in range(6)]
    for needs in range(1, 37):
        assert tables.chances[only_sixes, needs, 0] == pytest.approx(sum(exactly[-(-needs // 6) :]), abs=1e-5)


def test_it_is_a_chance_and_none_is_to_come_once_the_bonus_is_won(tables):
    assert (tables.chances.min(), tables.chances[:, 0].max()) == (0, 0)
    assert tables.chances.max() == pytest.approx(1, abs=1e-5)


@pytest.mark.thorough
def test_the_values_are_the_same_with_it_and_without(tables):
    assert np.array_equal(build(), tables.values)
