"""Every set of up to five dice as a row, and the two sweeps between them: averaging and choosing.

A row holds one value for each of many states, so a sweep is a few hundred operations on contiguous memory.
"""

from itertools import combinations_with_replacement, groupby, permutations

import numpy as np
from numpy.typing import NDArray

from duels.rules.dice import DICE, FACES, Dice

Values = NDArray[np.float32]

SETS: list[Dice] = [dice for size in range(DICE + 1) for dice in combinations_with_replacement(FACES, size)]
ROW = {dice: row for row, dice in enumerate(SETS)}
# The rows of the sets of each size.
LEVELS = [slice(ROW[(1,) * size], ROW[(6,) * size] + 1) for size in range(DICE + 1)]
KEEPS = slice(0, LEVELS[DICE].start)
ROLLS = LEVELS[DICE]
CHANCES: Values = np.array([len(set(permutations(dice))) / len(FACES) ** DICE for dice in SETS[ROLLS]], np.float32)


def _runs(size: int, face: int) -> list[tuple[slice, slice]]:
    """Pairs of slices: sets of this size, and the same sets with this face added. Slices beat indexing by row."""
    rows = range(LEVELS[size].start, LEVELS[size].stop)
    runs = []
    for shift, run in groupby(rows, key=lambda row: ROW[tuple(sorted((*SETS[row], face)))] - row):
        first, *rest = run
        stop = first + len(rest) + 1
        runs.append((slice(first, stop), slice(first + shift, stop + shift)))
    return runs


_RUNS = [[run for face in FACES for run in _runs(size, face)] for size in range(DICE)]


class Lattice:
    def __init__(self, width: int) -> None:
        self.values: Values = np.zeros((len(SETS), width), np.float32)
        self.keeps, self.rolls = self.values[KEEPS], self.values[ROLLS]
        # Views of (some sets, the same sets with one more die), made once.
        self._steps = [[(self.values[fewer], self.values[more]) for fewer, more in runs] for runs in _RUNS]

    def average(self) -> None:
        """From the value of each roll, the expected value of keeping each set and rolling the rest."""
        for size in reversed(range(DICE)):
            # The first run adds a 1 to the whole level.
            (level, with_a_one), *others = self._steps[size]
            np.copyto(level, with_a_one)
            for fewer, more in others:
                np.add(fewer, more, fewer)
            level /= np.float32(len(FACES))  # multiplying by a rounded sixth would add up to a bias

    def choose(self, scoring: Values, smallest: int = 0) -> None:
        """From the value of each keep, work out the value of each roll: the best of its keeps and of scoring it."""
        np.copyto(self.rolls, scoring)
        for size in range(smallest, DICE):
            for fewer, more in self._steps[size]:
                np.maximum(fewer, more, out=more)

    def choose_joker(self, scoring: Values, scoring_with_joker: Values) -> None:
        """The value of each last roll, where any four dice may get a fifth of the player's choice."""
        np.copyto(self.rolls, scoring_with_joker)
        (level, with_a_one), *others = self._steps[DICE - 1]
        np.copyto(level, with_a_one)
        for fewer, more in others:
            np.maximum(fewer, more, out=fewer)
        self.choose(scoring, smallest=DICE - 1)
