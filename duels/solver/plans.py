"""The ways in which a round can end, and the best choice at each of its rolls, from one state."""

from collections import Counter
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import Card
from duels.rules.dice import DICE, FACES, Dice
from duels.rules.moves import Roll, Score
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, Box, score
from duels.solver.lattice import KEEPS, ROLLS, ROW, SETS, Values
from duels.solver.outlook import used_by
from duels.solver.states import SCORES, Indexes


class State(NamedTuple):
    """All that decides how a card goes on between two rounds. It is an index into the table."""

    used: int
    needs: int
    jokers: int

    @classmethod
    def of(cls, card: Card) -> "State":
        return cls(used_by(card), card.bonus_needs, card.jokers_left)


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
# A choice is a number: first come the endings, and then the keeps.
FIRST_KEEP = len(ENDINGS)
_ROLL_COUNT = len(SCORES)


def choice_of(card: Card, move: Roll | Score) -> int:
    if isinstance(move, Roll):
        return FIRST_KEEP + ROW[move.keep]
    return PLACE[Ending(move.box, score(move.box, card.dice_with(move.joker)), bool(move.joker))]


class Plan:
    """Perfect play in one round. Of choices that are worth the same, it takes the one that `Outlook.best` does."""

    def __init__(self, table: Values, state: State) -> None:
        used, needs, jokers = state
        # The state after each ending, and the bonus that the ending earns.
        self.used_after, self.jokers_after = used | 1 << BOX_OF, np.maximum(jokers - JOKERS_OF, 0)
        self.needs_after = np.where(len(UPPER_BOXES) > BOX_OF, np.maximum(needs - POINTS_OF, 0), needs)
        self.earned = BONUS * ((self.needs_after == 0) & (needs > 0))
        self.later = table[self.used_after, self.needs_after, self.jokers_after].astype(np.float64)
        is_possible = (used >> BOX_OF & 1 == 0) & (jokers >= JOKERS_OF)
        self.to_come = np.where(is_possible, POINTS_OF + self.earned + self.later, -np.inf)

        rolled = links().rolled
        self.at_last_roll = _best_of(links().endings_of, self.to_come)
        last_keeps = np.einsum("kr,r->k", rolled, self.to_come[self.at_last_roll])
        worth_of_choice = np.concatenate([self.to_come, last_keeps])
        self.at_second_roll = _best_of(links().choices_of, worth_of_choice)
        # By the rolls left before rolling: the points to come after each keep.
        self.keeps = {1: last_keeps, 2: np.einsum("kr,r->k", rolled, worth_of_choice[self.at_second_roll])}

    @cached_property
    def at_first_roll(self) -> Indexes:
        return _best_of(links().choices_of, np.concatenate([self.to_come, self.keeps[2]]))


def _best_of(choices: Indexes, worth: NDArray[np.float64]) -> Indexes:
    best: Indexes = choices[np.arange(_ROLL_COUNT), worth[choices].argmax(axis=1)]
    return best


class Links(NamedTuple):
    """Lookup tables that are the same in every round."""

    rolled: NDArray[np.float64]  # by (keep, roll): the chance of that roll
    choices_of: Indexes  # by roll: its ending in each box, then its keeps, the largest first, and padded with the last
    endings_of: Indexes  # by roll: its ending in each box, and then its best in each with a joker


@cache
def links() -> Links:
    def roll_of(dice: Dice) -> int:
        return ROW[tuple(sorted(dice))] - ROLLS.start

    throws = [Counter(tuple(sorted(dice)) for dice in product(FACES, repeat=count)) for count in range(DICE + 1)]
    rolled = np.zeros((KEEPS.stop, _ROLL_COUNT))
    for row, keep in enumerate(SETS[KEEPS]):
        for fresh, ways in throws[DICE - len(keep)].items():
            rolled[row, roll_of(keep + fresh)] = ways / len(FACES) ** len(fresh)
    keeps = [sorted(np.flatnonzero(column), key=lambda row: -len(SETS[row])) for column in rolled.T]
    keeps_of = np.array([np.pad(rows, (0, 2**DICE - len(rows)), "edge") for rows in keeps])
    # A joker reaches every roll that shares four dice.
    four_kept = rolled[[len(keep) == DICE - 1 for keep in SETS[KEEPS]]] > 0
    with_joker = np.array([SCORES[four_kept[column].any(axis=0)].max(axis=0) for column in four_kept.T])
    plain, turned = (
        [[PLACE[Ending(box, points, is_turned)] for box, points in zip(BOXES, row, strict=True)] for row in rows]
        for is_turned, rows in ((False, SCORES.tolist()), (True, with_joker.tolist()))
    )
    return Links(rolled, np.hstack([plain, FIRST_KEEP + keeps_of]), np.hstack([plain, turned]))
