"""How often the signs of cheating are right, on whole cards that simulated players play on real dice."""

from random import Random
from statistics import fmean, stdev

import pytest

from duels.coach.services.starting_strength import strength_from
from duels.models import Result
from duels.reviews import solution
from duels.rules.card import Card, Rules
from duels.solver.bots import play_cards
from duels.solver.outlook import outlooks
from lobby.moderation.cheating.comparisons import HONEST_PLAYERS
from lobby.moderation.cheating.signs import close_calls_in, copying, foresight, low_start
from tests.support.cheats import copied_card, honest_results, results_of, seers_card

pytestmark = pytest.mark.thorough

SEEDS = [Random(number).randbytes(32) for number in range(40)]
VERY_GOOD, MAX, LOLA, PIP = 0.5, 1.3, 2.75, 5  # by how much they misjudge a move


def honest(noise, count):
    return honest_results(solution.values(), noise, count, Random(noise))


def is_ever_flagged(cards):
    """The check reads 20 cards, and every run in them, so these are all the runs that it would ever see."""
    return any(copying(cards[start : start + 20]) for start in range(max(1, len(cards) - 19)))


def test_the_close_calls_of_a_card_match_a_count_from_the_value_of_every_move():
    cards = play_cards(solution.values(), Rules(), SEEDS[:5], MAX, Random(1))
    for seed, moves, result in zip(SEEDS[:5], cards, results_of(solution.values(), SEEDS[:5], cards), strict=True):
        card, found = Card(Rules()), []
        for move in moves:
            if card.throws:
                options = outlooks(solution.values(), [card])[0].options(card)
                losses = {each: max(options.values()) - value for each, value in options.items()}
                found += [losses[move] < 0.001] * any(0.001 <= loss <= 0.5 for loss in losses.values())
            card = card.play(move, seed)
        assert (result.close_calls, result.close_calls_found) == (len(found), sum(found))


@pytest.mark.slow
def test_of_1000_players_who_lose_about_4_points_a_card_at_most_one_is_flagged_in_50_cards():
    """Each is dealt their cards from one pool. The next test plays all 50,000."""
    cards, rng = honest(VERY_GOOD, 2000), Random(1)
    assert 3.5 < fmean(card.lost for card in cards) < 4.2
    assert sum(is_ever_flagged(rng.sample(cards, 50)) for _ in range(1000)) <= 1


@pytest.mark.release
@pytest.mark.parametrize("fifth", range(5))
def test_none_of_1000_such_players_with_cards_of_their_own_is_flagged(fifth):
    cards = honest_results(solution.values(), VERY_GOOD, 200 * 50, Random(fifth))
    assert not any(is_ever_flagged(cards[start : start + 50]) for start in range(0, len(cards), 50))


def test_whoever_copies_the_solver_is_flagged_on_the_third_card():
    cards = honest(0, 60)
    assert not any(copying(cards[start : start + 2]) for start in range(58))
    assert all(copying(cards[start : start + 3]) for start in range(58))


@pytest.mark.slow
@pytest.mark.parametrize(
    "errs_at",
    [lambda loss: loss <= 0.5, lambda loss: 0.5 < loss < 2, lambda loss: loss > 4],
    ids=["close", "small", "big"],
)
def test_whoever_copies_it_but_errs_once_a_card_is_flagged_within_ten_cards(errs_at):
    seeds, rng = [Random(number).randbytes(32) for number in range(150)], Random(1)
    cards = results_of(solution.values(), seeds, [copied_card(solution.values(), seed, errs_at) for seed in seeds])
    cards = [card for card in cards if card.lost > 0.001]
    assert all(copying(rng.sample(cards, 10)) for _ in range(1000))


def test_thrown_cards_before_between_or_after_do_not_hide_copied_ones():
    thrown = Result(lost=280, close_calls=1)
    assert copying([thrown, *honest(0, 3), *honest(PIP, 10)])
    assert copying([card for copied in honest(0, 8) for card in (copied, thrown)])


def test_whoever_copies_every_other_card_is_flagged_on_the_third_that_they_copy():
    cards = [card for pair in zip(honest(0, 30), honest(MAX, 30), strict=True) for card in pair]
    assert all(copying(cards[start : start + 5]) for start in range(0, 56, 2))


@pytest.mark.parametrize("noise", [VERY_GOOD, MAX, PIP])
def test_no_honest_player_seems_to_know_the_dice(noise):
    assert foresight(honest(noise, 40)) is None


@pytest.mark.slow
def test_a_player_who_knows_the_next_roll_is_noted_within_ten_duels():
    cards = results_of(solution.values(), SEEDS, [seers_card(solution.values(), seed) for seed in SEEDS])
    assert all(foresight(cards[start : start + 10]) for start in range(0, 40, 10))


def flagged_for_a_low_start(at_the_start, when_rated, starting_cards, rated_cards):
    """How many of 1,000 players are."""
    rng, flagged = Random(1), 0
    for _ in range(1000):
        start = strength_from([card.lost for card in rng.sample(at_the_start, starting_cards)])
        rated = rng.sample(when_rated, rated_cards)
        flagged += any(low_start(rated[:played], start) for played in range(rated_cards + 1))
    return flagged


@pytest.mark.slow
def test_a_low_start_flags_nearly_everybody_who_feigned_it_and_nearly_nobody_who_did_not():
    max_, lola, pip = (honest(noise, 600) for noise in (MAX, LOLA, PIP))
    assert flagged_for_a_low_start(pip, max_, starting_cards=3, rated_cards=3) >= 980
    assert 300 < flagged_for_a_low_start(pip, lola, starting_cards=3, rated_cards=3) < 420
    assert all(flagged_for_a_low_start(each, each, 3, 20) <= 1 for each in (max_, lola, pip))
    assert all(flagged_for_a_low_start(each, each, 1, 20) <= 10 for each in (max_, lola, pip))


@pytest.mark.parametrize(
    ("start", "cards", "is_flagged"), [(1200, 2, False), (1200, 3, True), (1200, 21, False), (1500, 3, False)]
)
def test_a_low_start_is_held_against_the_third_to_the_twentieth_rated_card(start, cards, is_flagged):
    assert bool(low_start([Result(lost=5)] * cards, start)) == is_flagged


@pytest.mark.slow
@pytest.mark.parametrize(
    ("noise", "shown"), list(zip([VERY_GOOD, 0.8, MAX, 2, LOLA, PIP], HONEST_PLAYERS, strict=True))
)
def test_the_honest_players_in_a_moderators_picture_play_as_it_says(noise, shown):
    cards = honest(noise, 200)
    losses, (found, calls) = [card.lost for card in cards], close_calls_in(cards)
    assert (fmean(losses), stdev(losses), found / calls) == pytest.approx(shown, rel=0.15)
