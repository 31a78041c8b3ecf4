"""A move beside the best one, in exact figures. No Django.

A move's expected total has four parts: this round's points, the bonus, the jokers that it keeps, and the boxes that it
leaves open. What a box or a joker is worth leaves the bonus out, so the four add up to the points lost.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import Card
from duels.rules.dice import DICE, Dice
from duels.rules.moves import Roll, Score
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, Box
from duels.solver.prospects import BOX_OF, ENDINGS, JOKERS_OF, PLACE, POINTS_OF, Odds, Prospects, ending_of
from duels.solver.states import Indexes, Tables

_FEWEST_TO_AIM_AT = 3  # dice of one face
_SELDOM = 0.01
_BY_ENDING: WeakKeyDictionary[Prospects, NDArray[np.float64]] = WeakKeyDictionary()


class Aim(NamedTuple):
    """That the round ends with points in this box; in an upper one, from at least so many dice."""

    box: Box
    dice: int = 0


class Parts(NamedTuple):
    points: float
    bonus: float
    jokers: float
    boxes: float


@dataclass(frozen=True)
class Line:
    """One move, and perfect play to the end of the round."""

    move: Roll | Score
    odds: Odds
    value: float  # the points to come, this round's included
    points: float
    bonus_chance: float
    joker_chance: float
    joker_cost: float  # what the joker that it may spend would have been worth later

    def chance_of(self, aim: Aim) -> float:
        return float(self.odds[_hits(aim)].sum())

    def needs_a_joker_for(self, aim: Aim) -> bool:
        """Whether a good part of that chance is the joker's."""
        return bool((self.odds * JOKERS_OF)[_hits(aim)].sum() > self.chance_of(aim) / 3)


class Comparison:
    def __init__(
        self, tables: Tables, prospects: Prospects, card: Card, move: Roll | Score, best: Roll | Score | None
    ) -> None:
        """Of several equally good moves, `best` is the one to be named."""
        self.card, self._tables, self._prospects = card, tables, prospects
        best_move = best or prospects.outlook.best(card)[0]
        assert isinstance(best_move, Roll | Score)
        self.played, self.best = self._line(move), self._line(best_move)
        self.lost = max(0.0, self.best.value - self.played.value)

    @cached_property
    def parts(self) -> Parts:
        """What the best move gains in each."""
        played, best = self.played, self.best
        points, jokers = best.points - played.points, played.joker_cost - best.joker_cost
        bonus = BONUS * (best.bonus_chance - played.bonus_chance)
        return Parts(points, bonus, jokers, self.lost - points - bonus - jokers)

    @property
    def margin(self) -> float:
        """By how much the best move beats the next."""
        values = sorted(self._prospects.outlook.values(self.card))
        return values[-1] - values[-2] if len(values) > 1 else 0.0

    def other_than(self, line: Line) -> Line:
        return self.best if line is self.played else self.played

    def worth_open(self, move: Score, jokers_spent: int = 0) -> float:
        """How many points fewer are to come once this move has filled its box."""
        outlook, place = self._prospects.outlook, PLACE[ending_of(self.card, move)]
        used, needs, _ = (each[place] for each in self._prospects.after)
        jokers = outlook.jokers - jokers_spent
        return float(self._rest(outlook.used, outlook.needs, jokers) - self._rest(used, needs, jokers))

    @property
    def spared_box(self) -> Box | None:
        """Of the boxes that the best move fills less often, the one that gains most over those it fills instead."""
        outlook, (used, needs, _) = self._prospects.outlook, self._prospects.after
        rest, shift = self._rest(used, needs, outlook.jokers), self.played.odds - self.best.odds
        is_spared = np.bincount(BOX_OF, shift) > _SELDOM
        if not is_spared.any():
            return None
        instead = np.average(rest, weights=np.maximum(-shift, 0))
        gains = np.bincount(BOX_OF, shift * (instead - rest))
        return BOXES[int(np.argmax(np.where(is_spared, gains, -np.inf)))]

    def aims_of(self, line: Line) -> list[tuple[Aim, float]]:
        """What `line` reaches more often than the other move does, with how much that matters. The weightiest first."""
        other = self.other_than(line)
        is_reached = (line.odds > 0) | (other.odds > 0)
        # An ending counts by how far it is above a poor one: the worst in ten.
        worth, odds = self._prospects.to_come[is_reached], (line.odds + other.odds)[is_reached]
        poor = np.quantile(worth, 0.1, weights=odds, method="inverted_cdf")
        gains = np.zeros(len(ENDINGS))
        gains[is_reached] = np.maximum(worth - poor, 0)
        weighed, kept = [], line.move.keep if isinstance(line.move, Roll) else ()
        for box in self.card.open_boxes:
            if aims := [aim for aim in _aims_in(box, kept) if line.chance_of(aim) > other.chance_of(aim)]:
                weights = [float(((line.odds - other.odds) * gains)[_hits(aim)].sum()) for aim in aims]
                weighed.append(max(zip(aims, weights, strict=True), key=lambda each: round(each[1], 6)))
        return sorted((each for each in weighed if each[1] > 0), key=lambda each: -each[1])

    def _line(self, move: Roll | Score) -> Line:
        odds, outlook = self._prospects.odds(self.card, move), self._prospects.outlook
        return Line(move, odds, outlook.value(self.card, move) - outlook.total, *(self._by_ending() @ odds).tolist())

    def _by_ending(self) -> NDArray[np.float64]:
        """What a `Line` has the means of. It is the same for every move of a round."""
        if (figures := _BY_ENDING.get(self._prospects)) is None:
            used, needs, jokers = self._prospects.after
            bonus_chances = np.where(needs == 0, 1.0, self._tables.chances[used, needs, jokers])
            joker_worth = self._rest(used, needs, self.card.jokers_left) - self._rest(used, needs, jokers)
            figures = _BY_ENDING[self._prospects] = np.array([POINTS_OF, bonus_chances, JOKERS_OF, joker_worth])
        return figures

    def _rest(self, *state: int | Indexes) -> NDArray[np.float64]:
        """The points to come from these states, without the bonus."""
        values, chances = (np.asarray(table[state], np.float64) for table in self._tables)
        return values - BONUS * chances


def _aims_in(box: Box, kept: Dice) -> list[Aim]:
    if box in UPPER_BOXES:
        fewest = max(_FEWEST_TO_AIM_AT, kept.count(UPPER_BOXES.index(box) + 1) + 1)
        return [Aim(box, dice) for dice in reversed(range(fewest, DICE + 1))]
    return [] if box is Box.CHANCE else [Aim(box)]


@cache
def _hits(aim: Aim) -> NDArray[np.bool_]:
    least = aim.dice * (UPPER_BOXES.index(aim.box) + 1) if aim.dice else 1
    return np.array([ending.box is aim.box and ending.points >= least for ending in ENDINGS])
