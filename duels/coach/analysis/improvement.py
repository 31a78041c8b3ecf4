"""Compares a player's latest cards with the ones before, and smooths their points lost for a chart."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean, variance
from typing import NamedTuple

COMPARED = 20  # cards on each side
FEWEST = 5  # on each side
_MOST_POINTS = 100  # of a chart


class Improvement(NamedTuple):
    cards: int  # on each side
    before: float  # the points lost on an average card
    now: float
    noise: float  # Chance alone makes the two differ by more than this only one time in twenty.

    @property
    def verdict(self) -> str:
        """A difference that is too small to show in whole points is none."""
        if abs(self.now - self.before) <= self.noise or round(self.now) == round(self.before):
            return "unclear"
        return "better" if self.now < self.before else "worse"


def improvement(lost: Sequence[float]) -> Improvement | None:
    """`lost` has each card's points lost, the oldest first. With under 40 cards, its two halves are compared."""
    cards = min(COMPARED, len(lost) // 2)
    if cards < FEWEST:
        return None
    before, now = lost[-2 * cards : -cards], lost[-cards:]
    students_t = 1.96 + 2.7 / (2 * cards - 2)  # This is within 0.01 of the tables, from 5 cards to 20.
    noise = students_t * math.sqrt((variance(before) + variance(now)) / cards)
    return Improvement(cards, fmean(before), fmean(now), noise)


def smoothed(lost: Sequence[float]) -> tuple[int, list[float]]:
    """How many cards are averaged, and their moving average. A longer history gets a wider window."""
    window = max(1, min(len(lost) // 2, max(10, len(lost) // 10)))
    sums = [0.0, *accumulate(lost)]
    averages = [(later - earlier) / window for earlier, later in zip(sums, sums[window:], strict=False)]
    every = math.ceil(len(averages) / _MOST_POINTS) or 1
    return window, averages[::-every][::-1]  # Thinning from the end keeps the latest average.
