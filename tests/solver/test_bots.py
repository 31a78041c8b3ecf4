import hmac
from random import Random
from statistics import mean, stdev
from types import SimpleNamespace

import pytest

from duels.rules import dice
from duels.rules.card import Rules, play_all
from duels.rules.moves import Roll, Score
from duels.services.bots import BOTS
from duels.solver.bots import play_cards
from tests.support.cheats import seers_card


def totals(values, noise, count):
    rng = Random(2026)
    seeds = [rng.randbytes(32) for _ in range(count)]
    cards = play_cards(values, Rules(), seeds, noise, rng)
    return [play_all(Rules(), seed, moves).total for seed, moves in zip(seeds, cards, strict=True)]


@pytest.mark.slow
@pytest.mark.parametrize("count", [500, pytest.param(2000, marks=pytest.mark.release)])
def test_the_perfect_bot_averages_what_the_table_promises(values, count):
    scores = totals(values, BOTS["ada"].noise, count)
    assert mean(scores) == pytest.approx(306.36, abs=3 * stdev(scores) / count**0.5)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["pip", "lola", "max"])
def test_the_other_bots_average_what_the_lobby_says(values, key):
    scores = totals(values, BOTS[key].noise, 300)
    assert mean(scores) == pytest.approx(BOTS[key].average, abs=3 * stdev(scores) / 300**0.5)


def is_blind(play, monkeypatch, changed_from):
    """Whether the moves stay the same up to the first roll that is dealt otherwise."""

    def digest(seed, text, name):
        at = tuple(map(int, text.split(b":")[:2]))
        return hmac.digest(seed if at < changed_from else b"other", text, name)

    before = play()
    with monkeypatch.context() as patch:
        patch.setattr(dice, "hmac", SimpleNamespace(digest=digest))  # below every route to the dice
        after = play()
    assert before != after
    round_number, roll = 1, 0
    for one, other in zip(before, after, strict=False):
        if one != other:
            return False
        round_number, roll = (round_number + 1, 0) if isinstance(one, Score) else (round_number, roll + 1)
        if isinstance(one, Roll) and (round_number, roll) >= changed_from:
            break
    return True


CHANGES = [(1, 2), (2, 3), (4, 2), (7, 3), (12, 2)]


def test_a_choice_does_not_depend_on_dice_not_yet_rolled(values, monkeypatch):
    def bot():
        return play_cards(values, Rules(), [bytes(32)], 2.75, Random(1))[0]

    assert all(is_blind(bot, monkeypatch, at) for at in CHANGES)


def test_that_check_catches_a_player_who_peeks(values, monkeypatch):
    assert not all(is_blind(lambda: seers_card(values, bytes(32)), monkeypatch, at) for at in CHANGES)
