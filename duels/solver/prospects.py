"""How one round may end after each move, if play is perfect from there."""

from collections import Counter
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import Card
from duels.rules.dice import DICE, FACES, Dice
from duels.rules.moves import Roll, Score
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, Box, score
from duels.solver.lattice import KEEPS, ROLLS, ROW, SETS, Values
from duels.solver.outlook import Outlook, used_by
from duels.solver.states import SCORES, Indexes

Odds = NDArray[np.float64]  # one for each of `ENDINGS`


class Ending(NamedTuple):
    box: Box
    points: int
    with_joker: bool


ENDINGS = [
    Ending(box, points, with_joker)
    for with_joker in (False, True)
    for box, column in zip(BOXES, SCORES.T, strict=True)
    for points in np.unique(column).tolist()
]
PLACE = {ending: place for place, ending in enumerate(ENDINGS)}
BOX_OF, POINTS_OF, JOKERS_OF = np.array([(BOXES.index(box), *rest) for box, *rest in ENDINGS]).T
_ROLL_COUNT = len(SCORES)


class _Links(NamedTuple):
    """Lookup tables that are the same in every round."""

    rolled: NDArray[np.float64]  # by (keep, roll): the chance of that roll
    keeps_of: Indexes  # by roll: its keeps, the largest first, and padded with the last
    endings_of: Indexes  # by roll: its ending in each box, and then its best in each with a joker


class Prospects:
    """Solves the round that `card` is in. Unlike `outlooks`, it takes one card, and remembers the best choices."""

    def __init__(self, table: Values, card: Card) -> None:
        used, needs, jokers = used_by(card), card.bonus_needs, card.jokers_left
        is_possible = (used >> BOX_OF & 1 == 0) & (jokers >= JOKERS_OF)
        needs_after = np.where(len(UPPER_BOXES) > BOX_OF, np.maximum(needs - POINTS_OF, 0), needs)
        used_after, earned = used | 1 << BOX_OF, BONUS * ((needs_after == 0) & (needs > 0))
        later = table[used_after, needs_after, np.maximum(jokers - JOKERS_OF, 0)].astype(np.float64)
        self.to_come = np.where(is_possible, POINTS_OF + earned + later, -np.inf)
        # A card that needs nothing has no bonus to come, so the table also holds each state's worth without one.
        with_all_jokers, without_bonus = table[used_after, needs_after, jokers], table[used_after, 0, jokers]
        # By ending: its points, what the bonus adds, whether it spends a joker, and what that joker was worth.
        self.figures = np.array(
            [POINTS_OF, earned + with_all_jokers - without_bonus, JOKERS_OF, with_all_jokers - later]
        )

        links = _links()
        self._at_last_roll = _best_of(links.endings_of, self.to_come)
        last_keeps = np.einsum("kr,r->k", links.rolled, self.to_come[self._at_last_roll])
        # After the second roll a choice is an ending or a keep. The keeps are numbered after the endings.
        choices = np.hstack([links.endings_of[:, : len(BOXES)], len(ENDINGS) + links.keeps_of])
        worth_of_choice = np.concatenate([self.to_come, last_keeps])
        self._at_second_roll = _best_of(choices, worth_of_choice)
        first_keeps = np.einsum("kr,r->k", links.rolled, worth_of_choice[self._at_second_roll])
        self.outlook = Outlook(table, used, needs, jokers, card.total, {1: last_keeps, 2: first_keeps})

    def odds(self, card: Card, move: Roll | Score) -> Odds:
        """The chance of each ending after `move`. `card` must be in this round, and the move must be legal."""
        odds = np.zeros(len(ENDINGS))
        if isinstance(move, Score):
            points = score(move.box, card.dice_with(move.joker))
            odds[PLACE[Ending(move.box, points, bool(move.joker))]] = 1
            return odds
        rolled = _links().rolled
        rolls = rolled[ROW[move.keep]]
        if card.rolls_left == 2:
            chosen = np.bincount(self._at_second_roll, rolls, len(ENDINGS) + len(rolled))
            odds += chosen[: len(ENDINGS)]
            rolls = np.einsum("k,kr->r", chosen[len(ENDINGS) :], rolled)
        return odds + np.bincount(self._at_last_roll, rolls, len(ENDINGS))


def _best_of(choices: Indexes, worth: NDArray[np.float64]) -> Indexes:
    best: Indexes = choices[np.arange(_ROLL_COUNT), worth[choices].argmax(axis=1)]
    return best


@cache
def _links() -> _Links:
    def roll_of(dice: Dice) -> int:
        return ROW[tuple(sorted(dice))] - ROLLS.start

    throws = [Counter(tuple(sorted(dice)) for dice in product(FACES, repeat=count)) for count in range(DICE + 1)]
    rolled = np.zeros((KEEPS.stop, _ROLL_COUNT))
    for row, keep in enumerate(SETS[KEEPS]):
        for fresh, ways in throws[DICE - len(keep)].items():
            rolled[row, roll_of(keep + fresh)] = ways / len(FACES) ** len(fresh)
    keeps = [np.flatnonzero(column)[::-1] for column in rolled.T]
    keeps_of = np.array([np.pad(rows, (0, 2**DICE - len(rows)), "edge") for rows in keeps])
    # A joker reaches every roll that shares four dice.
    four_kept = rolled[[len(keep) == DICE - 1 for keep in SETS[KEEPS]]] > 0
    with_joker = np.array([SCORES[four_kept[column].any(axis=0)].max(axis=0) for column in four_kept.T])
    endings_of = [
        [PLACE[Ending(box, points, is_turned)] for box, points in zip(BOXES, row, strict=True)]
        for is_turned, table in ((False, SCORES), (True, with_joker))
        for row in table.tolist()
    ]
    return _Links(rolled, keeps_of, np.hstack(np.split(np.array(endings_of), 2)))
