"""The states between rounds, and what scoring a roll is worth from each.

A state is (boxes used, upper points still needed, jokers left). Its value is the expected number of points still to
come. Nothing needed means that no bonus is to come, so one table serves every choice of rules.
"""

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import BONUS_CHOICES, JOKER_CHOICES
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, score
from duels.solver.lattice import ROLLS, SETS, Values

Indexes = NDArray[np.intp]

SHAPE = (2 ** len(BOXES), max(BONUS_CHOICES) + 1, max(JOKER_CHOICES) + 1)
SCORES: Indexes = np.array([[score(box, dice) for box in BOXES] for dice in SETS[ROLLS]])
# Each box's different scores, and which of them every roll gets.
_POINTS, _POINTS_OF_ROLL = zip(*(np.unique(column, return_inverse=True) for column in SCORES.T), strict=True)
_PENALTY = np.float32(-1e6)  # added to a filled box, so that it is never the best


class _Group:
    """A few boxes. Many rolls score alike in all of them, so the best box is found once for each such kind."""

    def __init__(self, boxes: range) -> None:
        kinds, kind_of_roll = np.unique([_POINTS_OF_ROLL[box] for box in boxes], axis=1, return_inverse=True)
        self.points_by_box = dict(zip(boxes, kinds, strict=True))
        self.kind_of_roll = kind_of_roll.ravel()
        self.size = kinds.shape[1]


_GROUPS = [_Group(range(3)), _Group(range(3, 6)), _Group(range(6, len(BOXES)))]


class Scorer:
    """Scores every roll for `width` states at a time. It reuses its arrays, as allocating costs more than the sums."""

    def __init__(self, table: Values, width: int) -> None:
        self._table = table.reshape(-1, SHAPE[2])
        self._gains: list[Values] = [np.empty((len(points), width), np.float32) for points in _POINTS]
        self._futures: list[Values] = [
            np.empty((len(points) if box < len(UPPER_BOXES) else 1, width, SHAPE[2]), np.float32)
            for box, points in enumerate(_POINTS)
        ]
        self._box, self._kinds, self._spare = np.empty((3, len(SCORES), width), np.float32)

    def start_from(self, used: Indexes, needs: Indexes) -> None:
        for box, (points, gains, futures) in enumerate(zip(_POINTS, self._gains, self._futures, strict=True)):
            if_used = np.where(used >> box & 1, _PENALTY, np.float32(0))
            np.add(points.astype(np.float32)[:, None], if_used, out=gains)
            needs_after = needs[None, :]
            if box < len(UPPER_BOXES):
                needs_after = np.maximum(needs_after - points[:, None], 0)
                gains += np.float32(BONUS) * ((needs_after == 0) & (needs > 0))
            self._table.take((used | 1 << box) * SHAPE[1] + needs_after, axis=0, out=futures, mode="clip")

    def best_box(self, jokers: int, out: Values) -> None:
        """What each roll is worth in its best box, with this many jokers left afterwards."""
        for number, group in enumerate(_GROUPS):
            kinds = self._kinds[: group.size]
            for place, (box, points) in enumerate(group.points_by_box.items()):
                values = self._box[: len(_POINTS[box])]
                np.add(self._gains[box], np.ascontiguousarray(self._futures[box][:, :, jokers]), out=values)
                self._keep_best(kinds, values, points, is_first=place == 0)
            self._keep_best(out, kinds, group.kind_of_roll, is_first=number == 0)

    def _keep_best(self, best: Values, values: Values, rows: Indexes, is_first: bool) -> None:
        taken = values.take(rows, axis=0, out=best if is_first else self._spare[: len(rows)], mode="clip")
        if not is_first:
            np.maximum(best, taken, out=best)
