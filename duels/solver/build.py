"""Backward induction, from the full card to the empty one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import BONUS_CHOICES, ROUNDS
from duels.rules.scoring import UPPER_BOXES
from duels.solver.lattice import Values
from duels.solver.rounds import Rounds
from duels.solver.states import SCORES, SHAPE

# States solved at once. Wider spends less on Python and more on cache misses.
WIDTH = 2048
_UPPER = len(UPPER_BOXES)


def build(on_progress: Callable[[int, int], object] = lambda steps, total: None) -> Values:
    """The value of every state that a card can reach. `on_progress` gets those just solved, and the total."""
    values = np.zeros(SHAPE, np.float32)
    masks = np.arange(SHAPE[0])
    to_solve, hopeless = (by_upper[masks % 2**_UPPER] for by_upper in _classify_needs())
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
        # A bonus that is out of reach is worth as little as one already won.
        used, needs = np.nonzero(hopeless & in_layer)
        values[used, needs] = values[used, 0]
    return values


def _classify_needs() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """By (upper boxes used, points needed): which states must be solved, and in which the bonus is out of reach."""
    to_solve = np.zeros((2**_UPPER, SHAPE[1]), bool)
    hopeless = np.zeros_like(to_solve)
    for used in range(2**_UPPER):
        sums, still_possible = {0}, 0
        for box in range(_UPPER):
            if used >> box & 1:
                sums = {earlier + points for earlier in sums for points in set(SCORES[:, box].tolist())}
            else:
                still_possible += SCORES[:, box].max()
        to_solve[used, [0, *(max(0, goal - scored) for goal in BONUS_CHOICES for scored in sums)]] = True
        hopeless[used, still_possible + 1 :] = True
    return to_solve & ~hopeless, hopeless
