"""Every figure that a player reads is taken out of the sentence again, and compared with a slow count."""

import re
from itertools import accumulate
from random import Random

import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from duels import solution
from duels.coach.moves import compare
from duels.coach.sentences import explain, why
from duels.labels import BOX_NAMES
from duels.rules.card import Card, Round, Rules, Throw
from duels.rules.moves import Close, Roll, Score, parse_move
from duels.rules.scoring import UPPER_BOXES, Box
from duels.solver.bots import play_cards
from duels.solver.outlook import candidates, outlooks
from duels.solver.review import judge
from tests.coach.reference import NO_DICE, bonus_chance, endings, to_come_without_the_bonus
from tests.support.cards import randoms, rules, seeds

N, P = r"(\d+(?:\.\d)?)", r"(\d+(?:\.\d)?)%"
NUMBER = re.compile(r"\d+(?:[.,]\d)?")
AT_LEAST = {"three or more": 3, "four or more": 4, "five": 5}


class Side:
    def __init__(self, card, move):
        self.move, self.ends = move, endings(card, move)
        self.points = self.mean(lambda end: end.rounds[-1].points)
        self.bonus = self.mean(bonus_chance)
        self.joker = self.mean(lambda end: bool(end.rounds[-1].joker))
        self.boxes = self.mean(lambda end: to_come_without_the_bonus(end, card.jokers_left))
        self.joker_cost = self.boxes - self.mean(lambda end: to_come_without_the_bonus(end, end.jokers_left))

    def mean(self, figure):
        return sum(chance * figure(end) for end, chance in self.ends.items())

    def chance(self, name, dice):
        box = box_named(name)
        least = AT_LEAST[dice] * (UPPER_BOXES.index(box) + 1) if dice else 1
        return 100 * self.mean(lambda end: end.rounds[-1].box is box and end.rounds[-1].points >= least)


def box_named(name):
    return next(box for box, label in BOX_NAMES.items() if label == name)


def check(card, move, best, text):
    """Takes each phrase out as it is checked, and returns the rest."""
    mine, better = sides = Side(card, move), Side(card, best)

    def agree(written, exact):
        assert abs(float(written) - exact) <= (0.05 if "." in written else 0.5) + 0.002, (text, written, exact)

    def take(pattern, figures):
        nonlocal rest
        for found in re.finditer(pattern, rest, re.IGNORECASE):
            for written, exact in zip(NUMBER.findall(found[0]), figures(found), strict=True):
                agree(written, exact)
        rest = re.sub(pattern, "", rest, flags=re.IGNORECASE)

    def scoring(name, points):
        (*_, side) = (
            each
            for each in sides
            if isinstance(each.move, Score) and (each.move.box, each.points) == (box_named(name), float(points))
        )
        return side

    def worth(side, jokers_spent):
        jokers = card.jokers_left - jokers_spent
        return to_come_without_the_bonus(card, jokers) - to_come_without_the_bonus(
            card.play(side.move, NO_DICE), jokers
        )

    def box_figures(found):
        side = scoring(found[2], found[1])
        exact = worth(side, int(side.joker))
        assert (found[3] == "already beats") == (side.points > exact) == (side is better)
        return side.points, exact

    def two_boxes(found):
        """The advice is true of the whole card, bonus aside, and is for the best move unless it says so."""
        named, other = sides if mine.move.box is box_named(found[2]) else sides[::-1]
        now, later = named.points - other.points, worth(named, int(named.joker)) - worth(other, int(other.joker))
        assert (found[1] == "fill") == (now > later)
        assert ((named is better) == (found[1] == "fill")) != ("Bonus aside" in text)
        assert ("less left open" in text) == (later < -0.05)
        if found[1] == "fill":
            return [now, named.points, other.points, abs(later)][: 4 if "left open" in text else 3]
        return [later, now, named.points, other.points] if now else [later]

    rest = text.replace("35-point ", "").replace("with jokers, ", "")
    for side, other in (sides, sides[::-1]):
        if isinstance(side.move, Roll):
            keeping = f"keeping {' '.join(map(str, side.move.keep))}(?! ?\\d)" if side.move.keep else "rolling all five"
            for aims in re.findall(
                rf"{keeping} gives better odds of ((?:[^;()]+\([^)]+\))+?)(?=[;,.])", rest, re.IGNORECASE
            ):
                named = re.findall(rf"(?:“([^”]+)”|({'|'.join(AT_LEAST)}) (\w+)) \({P}(?: against {P})?\)", aims)
                for lower, dice, upper, chance, against in named:
                    agree(chance, side.chance(lower or upper, dice))
                    agree(against or "0", other.chance(lower or upper, dice))
                assert len(named) == aims.count("(")
                rest = rest.replace(aims, "", 1)
            rest = re.sub(keeping, "", rest, flags=re.IGNORECASE)
    turned, plain = sorted(sides, key=lambda side: -side.joker)
    take(rf"{N} in “([^”]+)” (falls short of|already beats) the {N} that", box_figures)
    take(r"it pays to (fill|leave) “([^”]+)”.*?\.(?!\d)", two_boxes)
    take(rf"joker scores more in “[^”]+” \({N} against {N}", lambda _: [better.points, mine.points])
    take(rf"striking “([^”]+)” gives up the {N}", lambda found: [worth(side := scoring(found[1], 0), int(side.joker))])
    take(rf"“([^”]+)” scores {N} as it stands", lambda found: [scoring(found[1], found[2]).points])
    take(rf"it adds {N}", lambda _: [turned.points - plain.points])
    take(rf"it makes {N} in “[^”]+” instead of {N}", lambda _: [turned.points, plain.points])
    take(rf"a gain of {N}", lambda _: [turned.points - plain.points - worth(turned, 0) + worth(plain, 0)])
    take(rf"saved for later \({N}", lambda _: [turned.joker_cost])
    take(rf"this round( on average)? \({N} against {N}\)", lambda _: [better.points, mine.points])
    take(rf"bonus (from {P} to|\({P} against) {P}", lambda _: [100 * mine.bonus, 100 * better.bonus])
    take(rf"less often \({P} against {P}\)", lambda _: [100 * better.joker, 100 * mine.joker])
    take(rf"(boxes for later \(|the rest of the card ){N}", lambda _: [better.boxes - mine.boxes])
    take(rf"jokers that are worth {N}", lambda _: [mine.joker_cost - better.joker_cost])
    claims = {
        "scores more this": better.points > mine.points,
        "scores less": better.points < mine.points,
        "raises the chance": better.bonus > mine.bonus,
        "outweighs a better chance": better.bonus < mine.bonus,
        "less often": better.joker < mine.joker,
        "joker is worth more now": (turned is better) != ("Bonus aside" in text),
        "joker is worth more saved": (turned is mine) != ("Bonus aside" in text),
    }
    for box in map(box_named, re.findall("above all “([^”]+)”", text)):
        fills = [side.mean(lambda end, box=box: end.rounds[-1].box is box) for side in sides]
        assert fills[0] > fills[1], text
    assert all(is_true for words, is_true in claims.items() if words in text), text
    return rest


def a_position(rules, seed, rng, last_roll):
    moves = play_cards(solution.values(), rules, [seed], 4, rng)[0]
    played = accumulate(moves, lambda card, move: card.play(move, seed), initial=Card(rules))
    cards = [card for card in played if card.throws]
    return rng.choice([card for card in cards if not (last_roll and card.rolls_left)] or cards)


@pytest.mark.thorough
@settings(max_examples=120)
@given(rules, seeds, randoms, st.booleans())
def test_every_figure_agrees_with_the_solver(rules, seed, rng, last_roll):
    card = a_position(rules, seed, rng, last_roll)
    options = outlooks(solution.values(), [card])[0].options(card)
    best, *others = sorted(options, key=options.get, reverse=True)
    move = rng.choice(others[:8] or [best])
    comparison = compare(card, move, best)
    assert comparison.lost == pytest.approx(options[best] - options[move], abs=1e-3)
    with translation.override("en"):
        text = explain(comparison)
        assert not NUMBER.search(check(card, move, best, text)), text
    with translation.override("es"):
        spanish = explain(comparison)
    assert sorted(NUMBER.findall(spanish.replace(",", "."))) == sorted(NUMBER.findall(text.replace(",", ".")))
    assert all(1 <= len(re.findall(r"\.(?: |$)", each)) <= 2 for each in (text, spanish))


def position(dice, roll, bonus_from=64, jokers=3, **filled):
    rounds = tuple(Round((), Box(box), points, None) for box, points in filled.items())
    return Card(Rules(bonus_from, jokers), rounds, (Throw(tuple(map(int, dice)), (False,) * 5),) * roll)


def said(card, move):
    return why(judge(solution.values(), card, parse_move(move)))


ALL_BUT_YATZY = dict.fromkeys(set(Box) - {Box.YATZY}, 0)


@pytest.mark.parametrize(
    ("card", "move", "named", "unnamed"),
    [
        (position("66612", 1), "score sixes", ["18 in “Sixes” falls", "keeping 6 6 6 gives", "bonus"], ["straight"]),
        (position("23456", 3), "score small_straight", ["pays to fill “Large", "(40 against 30)"], ["joker"]),
        (position("22345", 1), "roll 2 2", ["Keeping 2 2 gives", "“Large straight”"], []),
        (position("11145", 3), "score ones joker 4 1", ["worth more saved", "adds 1 point in “Ones”"], []),
        (position("66661", 3, **ALL_BUT_YATZY), "score yatzy", ["no later round", "adds 50 points"], ["bonus"]),
        (position("66661", 1, jokers=0, **ALL_BUT_YATZY), "score yatzy", ["“Yatzy” (31%)"], ["left open", "bonus"]),
    ],
)
def test_it_names_what_makes_the_difference_and_nothing_else(card, move, named, unnamed):
    text = said(card, move)
    assert [words for words in named + unnamed if words in text] == named, text


def test_a_closed_card_is_explained_by_its_open_boxes():
    decision = judge(solution.values(), position("66661", 1, jokers=0, **ALL_BUT_YATZY), Close())
    assert why(decision) == "Closing the card struck 1 open box, which was worth 15.3 points."


def test_every_legal_move_has_its_words_even_a_joker_that_is_wasted():
    rng = Random(1)
    for number in range(40):
        card = a_position(Rules(), bytes([number]) * 32, rng, last_roll=number % 2)
        moves = [str(move) for move in candidates(card)]
        if card.jokers_left and not card.rolls_left:
            moves += [f"score {box} joker {card.dice[0]} {card.dice[0] % 6 + 1}" for box in card.open_boxes]
        for move in moves:
            assert re.fullmatch(r"[^-]+\.", said(card, move).replace("35-point", "")), move
