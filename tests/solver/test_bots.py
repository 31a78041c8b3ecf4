from random import Random
from statistics import mean, stdev

import pytest

from duels.bots import BOTS
from duels.rules import card as card_module
from duels.rules.card import Rules, play_all
from duels.rules.dice import deal
from duels.rules.moves import Roll, Score
from duels.solver.bots import play_cards


def totals(values, noise, count):
    rng = Random(2026)
    seeds = [rng.randbytes(32) for _ in range(count)]
    cards = play_cards(values, Rules(), seeds, noise, rng)
    return [play_all(Rules(), seed, moves).total for seed, moves in zip(seeds, cards, strict=True)]


def test_the_perfect_bot_averages_what_the_table_promises(values):
    scores = totals(values, BOTS["ada"].noise, 2000)
    assert mean(scores) == pytest.approx(306.36, abs=3 * stdev(scores) / 2000**0.5)


@pytest.mark.parametrize("key", ["pip", "lola", "max"])
def test_the_other_bots_average_what_the_lobby_says(values, key):
    scores = totals(values, BOTS[key].noise, 300)
    assert mean(scores) == pytest.approx(BOTS[key].average, abs=3 * stdev(scores) / 300**0.5)


@pytest.mark.parametrize("changed_from", [(1, 2), (4, 1), (7, 3), (12, 2)])
def test_a_choice_does_not_depend_on_dice_not_yet_rolled(values, monkeypatch, changed_from):
    def play():
        return play_cards(values, Rules(), [bytes(32)], 2.75, Random(1))[0]

    before = play()
    monkeypatch.setattr(card_module, "deal", lambda seed, *at: deal(seed if at < changed_from else b"other", *at))
    after = play()
    round_number, roll = 1, 0
    for one, other in zip(before, after, strict=False):
        assert one == other
        round_number, roll = (round_number + 1, 0) if isinstance(one, Score) else (round_number, roll + 1)
        if isinstance(one, Roll) and (round_number, roll) >= changed_from:
            break  # the first changed dice are on the table now
    assert before != after
