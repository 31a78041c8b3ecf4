"""The short reason and the bars of a mistake, and the hard moves."""

from random import Random

import pytest

from duels.coach.analysis.hard_moves import hardest_moves
from duels.coach.analysis.reasons import reason_for
from duels.presenters.moves import move_as_dice
from duels.reviews import solution
from duels.rules.card import Rules
from duels.rules.moves import parse_move
from duels.rules.record import Record, RecordedSeat
from duels.solver.review import Review, judge, review
from tests.coach import reference
from tests.coach.test_explanations import position
from tests.support.cards import random_play


def decision(card, move):
    return judge(solution.values(), card, parse_move(move))


def figures(bars):
    return bars.title, bars.played.figure, bars.other.figure


def test_a_keep_for_a_box_has_the_chances_of_that_box():
    sentence, bars = reason_for(decision(position("24354", 2), "roll 4 4"))
    assert sentence == "The best move gets “Large straight” more often."
    assert figures(bars) == ("Chance of “Large straight”, without a joker", "0%", "33%")  # A 1 or a 6 makes it.
    assert (bars.played.width, bars.other.width) == (0, 33)


def test_a_box_that_is_struck_with_rolls_left_is_named_as_the_mistake():
    reason = reason_for(decision(position("12446", 1), "score full_house"))
    assert reason.sentence == "There was no need to strike “Full House” with rolls left."


@pytest.mark.parametrize(
    ("dice", "roll", "move", "part", "title"),
    [
        ("23456", 2, "roll 2 3 4 5", "this round", "Points in this round, on average"),
        ("64626", 3, "score sixes", "on the bonus", "Points to expect from the bonus"),
    ],
)
def test_bars_of_points_are_what_every_throw_of_the_dice_gives(dice, roll, move, part, title):
    made = decision(position(dice, roll), move)
    counted = (str(round(reference.means(made.card, each)[part])) for each in (made.move, made.best))
    assert figures(reason_for(made).bars) == (title, *counted)


@pytest.mark.thorough
def test_the_better_move_of_any_mistake_has_the_longer_bar_and_few_have_none():
    rng, reasons = Random(28), []
    for jokers in [3, 0] * 20:
        rules, seed = Rules(jokers=jokers), rng.randbytes(32)
        played, card = random_play(rules, seed, rng)
        (reviewed,) = review(solution.values(), Record(rules, seed, (RecordedSeat("", tuple(played), card),)))
        reasons += [reason_for(each) for each in reviewed.decisions if not each.is_good_enough]
    drawn = [each.bars for each in reasons if each.bars]
    assert [bars for bars in drawn if not 0 <= bars.played.width <= bars.other.width <= 100] == []
    assert [bars for bars in drawn if bars.played.figure == bars.other.figure] == []
    assert len(drawn) > 0.95 * len(reasons) > 300


@pytest.mark.parametrize(
    ("move", "dice"),
    [
        ("roll 3 6", ["", " held", "", " held", ""]),
        ("score sixes joker 3 6", ["", " held turned", "", " held", " held"]),
    ],
)
def test_a_move_marks_just_the_dice_that_it_keeps_or_turns(move, dice):
    html = move_as_dice(position("63136", 3), parse_move(move))
    assert [part.split('"')[0] for part in html.split('class="die')[1:]] == dice


@pytest.mark.parametrize(
    ("dice", "roll", "move", "tempting"),
    [
        ("22566", 3, "score twos", ["score chance"]),
        ("22336", 3, "score twos", []),  # The next best box, Ones, gives fewer points.
        ("66612", 1, "roll 6 6 6", []),
        ("23456", 1, "score large_straight", []),
        ("22336", 3, "score threes", []),  # It is not obvious, but neither is it right.
    ],
)
def test_a_hard_move_is_a_right_one_that_is_not_obvious(dice, roll, move, tempting):
    card = position(dice, roll)
    found = hardest_moves(Review(0, 0, 0, card, (decision(card, move),)))
    assert [str(each.obvious.move) for each in found] == tempting
