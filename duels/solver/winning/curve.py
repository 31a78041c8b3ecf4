"""The chance to win early in a duel, when too many rounds are left to play them out.

It is a logistic curve on the lead in expected score. The curve is wide where much can still come between the two
cards, and narrow where they are alike, because cards that are alike do much the same with the same dice.
"""

import math

from duels.rules.card import Card
from duels.rules.scoring import BONUS, Box
from duels.solver.lattice import Values
from duels.solver.outlook import expected_total
from duels.solver.plans import State

# The logarithm of the curve's width is the sum of `traits`, each times its weight.
# `make bench ARGS=curve` fits these weights to duels between perfect players.
WEIGHTS = (1.23, 0.6, -0.15, 1.23, 0.13)
_BIG_BOXES = (Box.LARGE_STRAIGHT, Box.YATZY)


def chance_by_curve(table: Values, card: Card, other: Card) -> float:
    lead = expected_total(table, card) - expected_total(table, other)
    width = math.exp(sum(weight * trait for weight, trait in zip(WEIGHTS, traits(table, card, other), strict=True)))
    return (1 + math.tanh(lead / width / 2)) / 2


def traits(table: Values, card: Card, other: Card) -> tuple[float, ...]:
    """A constant, how unlike the cards are, their jokers, the doubt about their bonuses, and their open big boxes."""
    bonus, other_bonus = _share_of_the_bonus(table, card), _share_of_the_bonus(table, other)
    boxes_apart = len(card.points.keys() - other.points.keys())
    apart = boxes_apart + abs(card.jokers_left - other.jokers_left) / 2 + 2 * abs(bonus - other_bonus)
    return (
        1,
        math.sqrt(apart),
        (card.jokers_left + other.jokers_left) / 2,
        bonus * (1 - bonus) + other_bonus * (1 - other_bonus),
        sum(box not in each.points for box in _BIG_BOXES for each in (card, other)),
    )


def _share_of_the_bonus(table: Values, card: Card) -> float:
    """How much of the bonus is expected and has yet to be earned. It is about the chance of still earning it."""
    used, needs, jokers = State.of(card)
    return (table.item(used, needs, jokers) - table.item(used, 0, jokers)) / BONUS
