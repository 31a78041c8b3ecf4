import pytest
from hypothesis import given

from duels.rules.card import Card, Round, Rules, play_all
from duels.rules.dice import deal
from duels.rules.errors import BrokenRule, IllegalMove, MalformedMove
from duels.rules.moves import parse_move
from duels.rules.scoring import Box
from tests.support.cards import random_play, randoms, rules, seeds

ZEROS = bytes(32)  # round 1 deals 1 1 5 2 5, then 3 2 6 5 4
THREE_ROLLS = "roll, roll 1 1 5 5, roll 1 1 5 5"


def card_after(sheet, **rules):
    return play_all(Rules(**rules), ZEROS, [parse_move(text) for text in sheet.split(",") if text])


def test_free_dice_get_the_first_faces_dealt_and_kept_dice_stay_in_place():
    assert card_after("roll, roll 5 5").dice == (3, 2, 5, 6, 5)


def test_a_kept_die_can_be_released():
    assert card_after("roll, roll 5 5, roll 6").throws[-1].kept == (False, False, False, True, False)


def test_a_joker_turns_one_die_and_is_spent():
    card = card_after("roll, roll 5 5, roll 5 5 6 3")
    scored = card.play(parse_move("score chance joker 3 6"), ZEROS)
    assert (scored.total, scored.jokers_left) == (sum(card.dice) + 3, 2)


def test_closing_strikes_the_open_boxes_and_keeps_the_points():
    card = card_after("roll, score fives, roll, close")
    assert (card.done, card.total, card.open_boxes) == (True, 10, ())


@pytest.mark.parametrize(
    ("bonus_from", "upper", "total", "needs"), [(64, 63, 63, 1), (64, 64, 99, 0), (63, 63, 98, 0), (63, 62, 62, 1)]
)
def test_the_bonus(bonus_from, upper, total, needs):
    rounds = (Round((), Box.SIXES, 30, None), Round((), Box.FIVES, 25, None), Round((), Box.ONES, upper - 55, None))
    card = Card(Rules(bonus_from), rounds)
    assert (card.total, card.bonus_needs) == (total, needs)


@pytest.mark.parametrize(
    ("sheet", "move", "rule"),
    [
        ("", "score chance", BrokenRule.NOT_ROLLED),
        ("", "roll 1", BrokenRule.NOT_ROLLED),
        ("", "close", BrokenRule.NOT_STARTED),
        ("roll", "roll 6", BrokenRule.NO_SUCH_DICE),
        ("roll", "roll 1 1 1", BrokenRule.NO_SUCH_DICE),
        ("roll", "roll 1 1 2 5 5", BrokenRule.NO_FREE_DIE),
        (THREE_ROLLS, "roll", BrokenRule.NO_ROLLS_LEFT),
        ("roll, score ones, roll", "score ones", BrokenRule.BOX_TAKEN),
        ("roll, roll 1", "score ones joker 1 2", BrokenRule.JOKER_TOO_EARLY),
        (THREE_ROLLS, "score ones joker 1 1", BrokenRule.JOKER_CHANGES_NOTHING),
        ("roll, close", "roll", BrokenRule.CARD_DONE),
    ],
)
def test_an_illegal_move_is_named(sheet, move, rule):
    with pytest.raises(IllegalMove) as refusal:
        card_after(sheet).play(parse_move(move), ZEROS)
    assert refusal.value.rule is rule


def test_a_table_without_jokers_has_none():
    with pytest.raises(IllegalMove, match="no jokers"):
        card_after(f"{THREE_ROLLS}, score ones joker 5 1", jokers=0)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "jump",
        "roll 7",
        "roll 0",
        "roll \u0665",
        "roll 1 1 1 1 1 1",
        "score",
        "score x",
        "score ones joker 1",
        "close 1",
    ],
)
def test_malformed_moves(text):
    with pytest.raises(MalformedMove):
        parse_move(text)


@given(rules, seeds, randoms)
def test_a_random_card_survives_its_notation_and_adds_up(rules, seed, rng):
    moves, card = random_play(rules, seed, rng)
    assert play_all(rules, seed, [parse_move(str(move)) for move in moves]) == card
    assert sorted(played.box for played in card.rounds) == sorted(Box)
    upper = sum(card.points[box] for box in list(Box)[:6])
    assert card.total == sum(played.points for played in card.rounds) + 35 * (upper >= rules.bonus_from)
    assert 0 <= card.jokers_left <= rules.jokers


@given(rules, seeds, randoms)
def test_whatever_was_played_before_each_roll_brings_the_first_faces_of_its_deal(rules, seed, rng):
    for number, played in enumerate(random_play(rules, seed, rng)[1].rounds, 1):
        for roll, throw in enumerate(played.throws, 1):
            fresh = tuple(face for face, kept in zip(throw.dice, throw.kept, strict=True) if not kept)
            assert fresh == deal(seed, number, roll)[: len(fresh)]
