"""One round, worked backwards from its last roll, for many states at once."""

from collections.abc import Collection, Iterator

import numpy as np

from duels.solver.lattice import CHANCES, Lattice, Values
from duels.solver.states import SHAPE, Indexes, Scorer


class Rounds:
    def __init__(self, table: Values, width: int, store_keeps: bool = False) -> None:
        self._scorer, self._lattice = Scorer(table, width), Lattice(width)
        self._scoring, self._with_joker = np.empty((2, *self._lattice.rolls.shape), np.float32)
        self._store_keeps = store_keeps
        # By the rolls left before rolling: the value of each (keep, state).
        self.keeps: dict[int, Values] = {}

    def solve(self, used: Indexes, needs: Indexes, wanted: Collection[int] = range(SHAPE[2])) -> Iterator[int]:
        """Solves these states for each wanted number of jokers left, in rising order, and yields that number."""
        lattice = self._lattice
        self._scorer.start_from(used, needs)
        for jokers in range(max(0, min(wanted) - 1), max(wanted) + 1):
            self._scoring, self._with_joker = self._with_joker, self._scoring
            self._scorer.best_box(jokers, out=self._scoring)
            if jokers not in wanted:
                continue
            if jokers:
                lattice.choose_joker(self._scoring, self._with_joker)
            else:
                np.copyto(lattice.rolls, self._scoring)
            for rolls_left in (1, 2):
                lattice.average()
                if self._store_keeps:
                    self.keeps[rolls_left] = lattice.keeps.copy()
                lattice.choose(self._scoring)
            yield jokers

    def before_rolling(self) -> Values:
        """The value of each state."""
        values: Values = np.einsum("r,rs->s", CHANCES, self._lattice.rolls)
        return values
