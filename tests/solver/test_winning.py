"""The chance to win and the good gambles, against known odds and against duels that are really played."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duels.rules.card import Card, Round, Rules, Throw
from duels.rules.moves import Joker, parse_move
from duels.rules.scoring import BOXES, Box
from duels.solver.outlook import expected_total, outlooks
from duels.solver.winning.chance import chance_after
from duels.solver.winning.endgame import Endgame
from duels.solver.winning.gambles import good_gamble
from tests.support import simulation
from tests.support.cards import random_play, randoms, seeds

NO_JOKERS = Rules(jokers=0)


@pytest.fixture(scope="module")
def endgame(values):
    return Endgame(values)


def card(*open_boxes, total=100, upper=0, rules=NO_JOKERS, jokers_used=0, dice="", roll=1):
    """A card with these boxes open. Its Sixes hold `upper`, and its Three of a kind the rest of the total."""
    points = {Box.SIXES: upper, Box.THREE_OF_A_KIND: total - upper}
    filled = [box for box in BOXES if box not in open_boxes]
    rounds = (
        Round((), box, points.get(box, 0), Joker(1, 2) if n < jokers_used else None) for n, box in enumerate(filled)
    )
    return Card(rules, tuple(rounds), (Throw(tuple(map(int, dice)), (False,) * 5),) * roll if dice else ())


def chance(endgame, one, other):
    return chance_after(endgame, one, other, len(one.rounds))


def closed(total):
    return Card(NO_JOKERS, (Round((), Box.CHANCE, total, None),), closed=True)


def gamble(endgame, own, move, opponent):
    best = outlooks(endgame.table, [own])[0].best(own).move
    return good_gamble(endgame, own, parse_move(move), best, opponent)


def test_needing_a_yatzy_in_the_last_round_has_the_known_odds(endgame):
    assert chance(endgame, card("yatzy"), card("chance")) == pytest.approx(0.04603, abs=0.008)


@pytest.mark.parametrize(
    ("own", "other", "outcome"),
    [
        (card("ones", total=151), card("yatzy"), 1),
        (card("chance", total=146), card("yatzy"), 1),  # Chance takes five points at least.
        (card("ones", upper=30), card("twos", total=141), 0),
        (card(total=101), card(), 1),
        (card(), card(), 0.5),
    ],
)
def test_a_decided_duel_is_exactly_won_or_lost(endgame, own, other, outcome):
    assert (chance(endgame, own, other), chance(endgame, other, own)) == (outcome, 1 - outcome)


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (card("ones", total=150), card("yatzy")),  # It can still be drawn.
        (card("ones", total=101), card("ones")),  # Only a mistake can lose it.
        (card("twos", total=139), card("ones", upper=59)),  # Five ones would bring the bonus.
    ],
)
def test_a_duel_that_is_all_but_decided_is_not_certain(endgame, own, other):
    assert 0.95 < chance(endgame, own, other) < 1


@pytest.mark.parametrize("spare", [(), ("twos", "threes", "fours", "fives", "full_house")], ids=["late", "early"])
class TestWhatCounts:
    def test_the_same_cards_are_level(self, endgame, spare):
        assert chance(endgame, card("ones", "yatzy", *spare), card("ones", "yatzy", *spare)) == 0.5

    def test_open_boxes(self, endgame, spare):
        assert chance(endgame, card("chance", *spare), card("ones", *spare, total=105)) > 0.6

    def test_the_bonus(self, endgame, spare):
        assert chance(endgame, card("ones", *spare, upper=30 if spare else 62), card("ones", *spare, total=105)) > 0.6

    def test_jokers(self, endgame, spare):
        with_jokers, without = (card("large_straight", *spare, rules=Rules(), jokers_used=used) for used in (0, 3))
        assert chance(endgame, with_jokers, without) > 0.6

    def test_a_lead_is_safer_when_the_shared_dice_serve_both_alike(self, endgame, spare):
        own, alike, unlike = card("large_straight", *spare), card("large_straight", *spare), card("chance", *spare)
        level = round(expected_total(endgame.table, unlike) - expected_total(endgame.table, own))
        ahead = (card("large_straight", *spare, total=total) for total in (108, 108 + level))
        assert chance(endgame, next(ahead), alike) > chance(endgame, next(ahead), unlike) + 0.05


@settings(max_examples=20)
@given(seeds, randoms, st.integers(0, 13), st.sampled_from([Rules(), Rules(63, 0)]))
def test_the_two_chances_make_one_and_follow_from_the_rounds_so_far_alone(endgame, seed, rng, rounds, rules):
    one, other = (random_play(rules, seed, rng)[1] for _ in range(2))
    found = chance_after(endgame, one, other, rounds)
    assert found + chance_after(endgame, other, one, rounds) == pytest.approx(1, abs=0.0002)
    assert found == chance_after(Endgame(endgame.table), one.after(rounds), other.after(rounds), rounds)


@settings(max_examples=20)
@given(seeds, randoms, st.integers(9, 12))
def test_the_made_up_deals_average_what_the_table_promises(endgame, seed, rng, rounds):
    late = random_play(Rules(), seed, rng)[1].after(rounds)
    totals = endgame.totals(late)
    assert totals.mean() == pytest.approx(expected_total(endgame.table, late), abs=totals.std() / 16 + 0.01)


@pytest.mark.thorough
def test_a_late_chance_is_what_perfect_players_get_on_real_dice(endgame):
    own = card("fives", "yatzy", "full_house", upper=48, total=110, rules=Rules(), jokers_used=2)
    other = card("fours", "yatzy", "large_straight", upper=48, rules=Rules(), jokers_used=1)
    rng = Random(28)
    dice = [rng.randbytes(32) for _ in range(1500)]
    ends = [simulation.play_on(endgame.table, [each] * len(dice), dice, rng) for each in (own, other)]
    outcomes = [simulation.Played(None, 0, *cards).outcome for cards in zip(*ends, strict=True)]
    assert chance(endgame, own, other) == pytest.approx(np.mean(outcomes), abs=0.035)


def test_a_necessary_gamble_has_the_chances_that_counting_gives(endgame):
    """Stopping on 26 makes the most points, but 28 are needed. Of 36 rolls of two dice, 3 win and 3 draw."""
    found = gamble(endgame, card("chance", dice="66644", roll=2), "roll 6 6 6", closed(128))
    assert found == pytest.approx((4.5 / 36, 0), abs=0.015)


def test_the_same_move_is_no_gamble_when_the_safe_one_wins(endgame):
    assert gamble(endgame, card("chance", dice="66644", roll=2), "roll 6 6 6", closed(125)) is None


def test_a_gamble_counts_on_the_opponent_getting_the_same_dice(endgame):
    """The opponent is 1 ahead with the same box open, so making the same moves cannot win."""
    found = gamble(endgame, card("chance", dice="66541"), "roll 6 6 5 4", card("chance", total=101))
    assert found.played > 0.2
    assert found.best == 0


@pytest.mark.parametrize(("spare", "is_gamble"), [(("ones", "twos"), True), (("ones", "twos", "threes"), False)])
def test_only_the_last_four_rounds_have_gambles(endgame, spare, is_gamble):
    own = card("yatzy", "large_straight", *spare, dice="23455", roll=3)
    opponent = closed(160)  # Only a Yatzy can pass that.
    best, worse = parse_move("score yatzy"), parse_move("score ones")
    assert bool(good_gamble(endgame, own, worse, best, opponent)) is is_gamble


@pytest.mark.slow
def test_it_predicts_duels_between_two_lolas_as_well_as_a_curve_that_is_fitted_to_them(endgame):
    own, expected, points = simulation.brier_scores(
        endgame, simulation.duels(endgame.table, 1000, "CI", simulation.LOLA)
    )
    assert own < expected + 0.003 < points


@pytest.mark.slow
def test_between_perfect_players_each_tenth_of_the_predictions_comes_true(endgame):
    found = simulation.tenths(endgame, simulation.duels(endgame.table, 3000, "CI", 0, early=range(1, 9)))
    assert [outcome for _, outcome in found] == pytest.approx([predicted for predicted, _ in found], abs=0.03)


@pytest.mark.slow
def test_following_the_good_gambles_wins_more_duels(endgame):
    """These duels are too few to measure the gain well, so the test only checks that it is more than noise."""
    gain, standard_error = simulation.gain_from_gambles(endgame, 1500, "CI")
    assert gain > 2 * standard_error
