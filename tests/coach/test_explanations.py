"""The coach's sentences are read as a player would read them, and checked against counts made another way."""

import json
import re
from collections import Counter
from decimal import Decimal
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command
from django.utils import translation

from duels.coach.analysis.sentences import explain
from duels.reviews import solution
from duels.rules.card import Card, Round, Rules, Throw, play_all
from duels.rules.moves import parse_move
from duels.rules.record import Record, RecordedSeat
from duels.rules.scoring import Box
from duels.solver.bots import play_cards
from duels.solver.chances import chance_of
from duels.solver.review import judge, review
from tests.coach import enumeration, reference
from tests.support.cards import as_json, random_play

BOXES = {
    **{box.capitalize(): box for box in [*enumeration.UPPER, "yatzy", "chance"]},
    "Three of a kind": "three_of_a_kind",
    "Four of a kind": "four_of_a_kind",
    "Full House": "full_house",
    "Small straight": "small_straight",
    "Large straight": "large_straight",
}
NUMBER = r"\d+(?:\.\d+)?"
DOING = r"keeping[ \d]+|rolling all five|stopping now"
CHANCES = re.compile(
    rf"Going for “(?P<box>[^”]+)”(?P<joker> with a joker| without a joker|), you get it (?P<best>{NUMBER})% of the "
    rf"time by (?P<best_does>{DOING}), and (?P<move>{NUMBER})% by (?P<move_does>{DOING})\. "
)
POINTS = re.compile(r"(?:On average, t|T)he best move gains (?P<gains>.+?)(?:, and gives up (?P<costs>.+))?\.")
PART = re.compile(
    rf"({NUMBER})(?: points?)? (this round|on the bonus|on the rest of the card|by (?:saving|spending) a joker"
    r"|by being (?:less likely|likelier) to spend a joker|by leaving “[^”]+” open instead of “[^”]+”)(?:, | and |$)"
)
CLOSING = re.compile(
    rf"Closing the card struck (\d+) open box(?:es)?, which w(?:as|ere) worth ({NUMBER}) points? on average\."
)


@pytest.fixture(scope="module")
def records():
    """In each, a bot makes plausible mistakes and a random player makes wild ones, closing the card at times."""
    made, rng = [], Random(25)
    for number in range(48):
        rules, seed = Rules(rng.choice([63, 64]), 3 if number % 4 else 0), rng.randbytes(32)
        by_a_bot = play_cards(solution.values(), rules, [seed], rng.choice([3, 6]), rng)[0]
        at_random, card = random_play(rules, seed, rng, closing=0.008)
        seats = (
            RecordedSeat("Bot", tuple(by_a_bot), play_all(rules, seed, by_a_bot)),
            RecordedSeat("Random", tuple(at_random), card),
        )
        made.append(Record(rules, seed, seats))
    return made


@pytest.fixture(scope="module")
def mistakes(records, tmp_path_factory):
    """Each as `review --json` prints it, with the card that it was made on."""
    path, output = tmp_path_factory.mktemp("records") / "records.json", StringIO()
    path.write_text("\n".join(json.dumps(as_json(record)) for record in records))
    with translation.override("es"):  # `why` is in English whatever the language
        call_command("review", path, json=True, stdout=output)
    printed = [seat for line in output.getvalue().splitlines() for seat in json.loads(line)["seats"]]
    reviews = review(solution.values(), *records)
    decisions = [
        pair
        for seat, card in zip(printed, reviews, strict=True)
        for pair in zip(seat["decisions"], card.decisions, strict=True)
    ]
    assert all(("why" in said) == ("odds" in said) == (said["lost"] > 0) for said, _ in decisions)
    return [(said, decision) for said, decision in decisions if said["lost"]]


def kept_by(move):
    return tuple(map(int, move.split()[1:])) if move.startswith("roll") else None


def points_of(move, dice):
    _, box, *joker = move.split()
    dice = list(dice)
    if joker:
        dice[dice.index(int(joker[1]))] = int(joker[2])
    return enumeration.points(box, dice)


def parts_of(why):
    """What the best move is said to gain in each place. A cost is negative."""
    found = POINTS.fullmatch(CHANCES.sub("", why))
    assert found, why
    parts = {}
    for listed, sign in ((found["gains"], 1), (found["costs"] or "", -1)):
        assert not PART.sub("", listed), why
        parts |= {place: sign * Decimal(figure) for figure, place in PART.findall(listed)}
    assert all(parts.values()), why
    return parts


def with_figures(mistakes):
    return [
        (said, decision) for said, decision in mistakes if said["move"] != "close" and round(said["lost"], 2) >= 0.1
    ]


def test_the_mistakes_are_many_and_of_every_kind(mistakes):
    kinds = Counter()
    for said, decision in mistakes:
        kinds.update([(said["move"].split()[0], said["best"].split()[0]), said["round"], decision.card.rules])
        kinds.update((side, "joker") for side in ("move", "best") if "joker" in said[side])
        kinds.update(("odds", odds["box"], odds["joker"]) for odds in said["odds"])
        kinds["strike"] += said["move"].startswith("score") and not points_of(said["move"], said["dice"])
    assert len(with_figures(mistakes)) > 2000
    wanted = [
        *((move, best) for move in ("roll", "score") for best in ("roll", "score")),
        *(("close", "roll"), ("move", "joker"), ("best", "joker"), "strike", *range(1, 14)),
        *(Rules(bonus_from, jokers) for bonus_from in (63, 64) for jokers in (0, 3)),
        *(("odds", box, False) for box in BOXES.values() if box not in [*enumeration.UPPER, "chance"]),
        *(("odds", box, True) for box in ("yatzy", "large_straight")),
    ]
    assert [kind for kind in wanted if kinds[kind] < 3] == []


def test_every_percentage_agrees_with_an_enumeration_of_the_dice_and_favours_the_best_move(mistakes):
    for said, decision in mistakes:
        named = list(CHANCES.finditer(said["why"]))
        assert said["why"].count("%") == 2 * len(named), said
        for found, odds in zip(named, said["odds"], strict=True):
            box, joker = BOXES[found["box"]], found["joker"] == " with a joker"
            assert (odds["box"], odds["joker"], box in decision.card.open_boxes) == (box, joker, True), said
            assert (joker <= bool(decision.card.jokers_left), bool(found["joker"])) == (
                True,
                bool(decision.card.rules.jokers),
            ), said
            for side in ("move", "best"):
                if (keep := kept_by(said[side])) is None:
                    exact, doing = int(enumeration.points(box, said["dice"]) > 0), "stopping now"
                else:
                    exact = enumeration.chance(box, keep, 3 - said["roll"], joker)
                    doing = " ".join(map(str, ["keeping", *keep])) if keep else "rolling all five"
                written = Decimal(found[side])
                assert (found[f"{side}_does"], odds[side]) == (doing, pytest.approx(float(exact), abs=2e-6)), said
                assert abs(float(written) - 100 * exact) <= 0.5001 * 10 ** written.as_tuple().exponent, said
                assert (written == 0, written == 100) == (exact == 0, exact == 1), said
            assert float(found["best"]) > float(found["move"]), said


def test_the_figures_add_up_to_the_points_lost(mistakes):
    for said, _ in with_figures(mistakes):
        assert float(sum(parts_of(said["why"]).values())) == round(said["lost"], 2), said


def test_a_closed_card_is_explained_by_its_open_boxes_and_a_tiny_loss_is_called_one(mistakes):
    for said, _ in mistakes:
        if said["move"] == "close":
            boxes, worth = CLOSING.fullmatch(said["why"]).groups()
            assert (int(boxes), float(worth)) == (14 - said["round"], round(said["lost"], 2)), said
        elif round(said["lost"], 2) < 0.1:
            assert (said["why"], said["odds"]) == ("The two moves are all but equal.", [])


def test_between_two_boxes_every_clause_says_what_the_best_move_does(mistakes):
    for said, _ in with_figures(mistakes):
        move, best, parts = said["move"], said["best"], parts_of(said["why"])
        if "roll" in move or "roll" in best:
            continue
        assert parts.pop("this round", 0) == points_of(best, said["dice"]) - points_of(move, said["dice"]), said
        parts.pop("on the bonus", None)
        if "joker" in move and "joker" not in best:
            assert parts.pop("by saving a joker", 1) > 0, said
        if "joker" in best and "joker" not in move:
            assert parts.pop("by spending a joker", -1) < 0, said
        for place in parts:
            left_open, filled = re.fullmatch(r"by leaving “(.+)” open instead of “(.+)”", place).groups()
            assert BOXES[left_open] == move.split()[1] != best.split()[1] == BOXES[filled], said


def test_nothing_is_gained_or_given_up_where_there_is_nothing_left(mistakes):
    for said, decision in with_figures(mistakes):
        card, why = decision.card, said["why"]
        most_to_come = sum(
            5 * (enumeration.UPPER.index(box) + 1) for box in card.open_boxes if box in enumeration.UPPER
        )
        assert "on the bonus" not in why or 0 < card.bonus_needs <= most_to_come, said
        assert "rest of the card" not in why or said["round"] < 13, said
        assert not re.search("(spend|saving|spending) a joker", why) or card.jokers_left, said


@pytest.mark.slow
def test_each_figure_agrees_with_a_round_played_out_throw_by_throw(mistakes):
    for said, decision in Random(1).sample(with_figures(mistakes), 60):
        played, best = (reference.means(decision.card, move) for move in (decision.move, decision.best))
        for place, figure in parts_of(said["why"]).items():
            if "joker" in place:
                assert (best["jokers"] < played["jokers"]) == (figure > 0) == ("less" in place or "saving" in place), (
                    said
                )
                assert float(figure) == pytest.approx(played["joker cost"] - best["joker cost"], abs=0.011), said
            elif place == "this round" or (
                place == "on the bonus" and not ("joker" in said["move"] and "joker" in said["best"])
            ):
                assert float(figure) == pytest.approx(best[place] - played[place], abs=0.011), said


def test_spanish_names_the_same_figures_in_the_same_order(mistakes):
    for said, decision in mistakes:
        with translation.override("es"):
            spanish = explain(decision).text
        assert re.findall(NUMBER, re.sub(r"(?<=\d),(?=\d)", ".", spanish)) == re.findall(NUMBER, said["why"]), spanish
        assert not re.search(r"\b(the|by|and|points?|this)\b", spanish), spanish


def position(dice, roll, jokers=3, **filled):
    rounds = tuple(Round((), Box(box), points, None) for box, points in filled.items())
    return Card(Rules(jokers=jokers), rounds, (Throw(tuple(map(int, dice)), (False,) * 5),) * roll)


def said_of(card, move):
    return explain(judge(solution.values(), card, parse_move(move))).text


@pytest.mark.parametrize(
    ("box", "keep", "rolls", "joker", "per_cent"),
    [
        ("three_of_a_kind", (1, 4), 2, False, 51),
        ("three_of_a_kind", (2, 2), 2, False, 69),
        ("small_straight", (2, 3, 4, 5), 1, False, 100),
        ("yatzy", (1, 6, 6, 6), 1, True, 17),
        ("yatzy", (6, 6, 6), 1, True, 31),
    ],
)
def test_the_chance_of_a_box_is_that_of_going_for_it(box, keep, rolls, joker, per_cent):
    chances = chance_of(Box(box), keep, rolls, joker), enumeration.chance(box, keep, rolls, joker)
    assert [round(100 * chance) for chance in chances] == [per_cent, per_cent]


ALL_BUT_YATZY = dict.fromkeys(set(Box) - {Box.YATZY}, 0)


@pytest.mark.parametrize(
    ("card", "move", "words"),
    [
        (
            position("32412", 1),
            "roll 1 4",
            "Going for “Yatzy” with a joker, you get it 23% of the time by keeping 2 2, and 11% by keeping 1 4.",
        ),
        (
            position("24354", 2),
            "roll 4 4",
            "“Large straight” without a joker, you get it 33% of the time by keeping 2 3 4 5, and 0% by keeping 4 4.",
        ),
        (
            position("24354", 2, large_straight=40),
            "roll 2 3 4",
            "On average, the best move gains 10.22 points this round",
        ),
        (position("16662", 2), "roll 1 6 6 6", "31% of the time by keeping 6 6 6, and 17% by keeping 1 6 6 6."),
        (
            position("64626", 3),
            "score sixes",
            "gains 6.93 points on the bonus and 6 this round, and gives up 11.01 points by spending a joker.",
        ),
        (position("66661", 3, **ALL_BUT_YATZY), "score yatzy", "The best move gains 50 points this round."),
        (position("66661", 2, jokers=0, **ALL_BUT_YATZY), "roll", "17% of the time by keeping 6 6 6 6, and 0.1% by"),
        (position("66661", 1, jokers=0, **ALL_BUT_YATZY), "close", "1 open box, which was worth 15.28 points"),
    ],
)
def test_known_positions(card, move, words):
    assert words in said_of(card, move)
