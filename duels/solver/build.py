"""Backward induction, from the full card to the empty one."""

from collections.abc import Callable
from functools import cache

import numpy as np

from duels.rules.card import BONUS_CHOICES, ROUNDS
from duels.rules.scoring import UPPER_BOXES
from duels.solver.lattice import Values
from duels.solver.rounds import Rounds
from duels.solver.states import SCORES, SHAPE, Indexes

# How many states are solved at once. More means less Python overhead, but more CPU cache misses.
WIDTH = 2000
_UPPER = len(UPPER_BOXES)
_UNREACHED = -1


def build(on_progress: Callable[[int, int], object] = lambda steps, total: None) -> Values:
    """The value of every state that a card can reach. `on_progress` gets the number just solved, and the total."""
    values = np.zeros(SHAPE, np.float32)
    masks = np.arange(SHAPE[0])
    solved_as = equal_needs()[masks % 2**_UPPER]
    to_solve = solved_as == np.arange(SHAPE[1])
    rounds = Rounds(values, WIDTH)
    total = int(to_solve[:-1].sum())
    for filled in reversed(range(ROUNDS)):
        in_layer = (np.bitwise_count(masks) == filled)[:, None]
        used, needs = np.nonzero(to_solve & in_layer)
        for start in range(0, len(used), WIDTH):
            chunk = slice(start, start + WIDTH)
            states = np.resize(used[chunk], WIDTH), np.resize(needs[chunk], WIDTH)
            for jokers in rounds.solve(*states):
                values[(*states, jokers)] = rounds.before_rolling()
            on_progress(len(used[chunk]), total)
        used, needs = np.nonzero((solved_as != _UNREACHED) & in_layer)
        values[used, needs] = values[used, solved_as[used, needs]]
    return values


@cache
def equal_needs() -> Indexes:
    """By (upper boxes used, points needed): the need that is solved in its place, if any card can get there.

    With only Sixes open, needing 7 is as good as needing 12. A bonus out of reach is as good as none to come.
    """
    solved_as = np.full((2**_UPPER, SHAPE[1]), _UNREACHED)
    for used in range(2**_UPPER):
        to_come = np.array(sorted(_sums(~used)))
        solved_as[used, to_come[-1] + 1 :] = 0
        alike: dict[int, int] = {len(to_come): 0}
        for needs in sorted({0, *(max(0, goal - scored) for goal in BONUS_CHOICES for scored in _sums(used))}):
            solved_as[used, needs] = alike.setdefault(int(to_come.searchsorted(needs)), needs)
    return solved_as


def _sums(boxes: int) -> set[int]:
    """Every sum that the upper boxes in this mask can make."""
    sums = {0}
    for box in range(_UPPER):
        if boxes >> box & 1:
            sums = {earlier + points for points in set(SCORES[:, box].tolist()) for earlier in sums}
    return sums
