"""Compares a move with the best move, in exact figures. It does not use Django.

A move's expected total has four parts: this round's points, what the bonus adds, the jokers that it spends, and the
rest of the card. The best move's gains in these four parts add up to the points lost.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from duels.rules.card import Card
from duels.rules.moves import Roll, Score
from duels.rules.scoring import BOXES, Box, score
from duels.solver.chances import PATTERNS, chance_of
from duels.solver.plans import BOX_OF, JOKERS_OF, POINTS_OF
from duels.solver.prospects import Odds, Prospects
from duels.solver.review import ABOUT_AS_GOOD

LEAST_LOST = 1.0  # A mistake is saved for training only if it lost this many points.
_LEAST_GAP = 0.025  # Two chances must be this far apart, so that they still differ in whole per cent.
_LONG_SHOT = 0.05  # A smaller chance is no reason to choose a keep.
_FAIR_CHANCE = 0.2  # This minimum applies instead if the best keep scores no more in this round.
_WORTH_NAMING = 0.25  # A box is named only if it has this share of the most important box's weight.


class Parts(NamedTuple):
    points: float
    bonus: float
    jokers: float
    rest: float


class Chances(NamedTuple):
    """The chance of getting the dice for a box by going for them, after each of the two moves."""

    box: Box
    played: float
    best: float
    with_joker: bool


@dataclass(frozen=True)
class Forecast:
    """What to expect from one move, if the rest of the round is played perfectly."""

    move: Roll | Score
    odds: Odds
    value: float  # the points to come, this round's included
    points: float
    bonus: float  # how much less the card would be worth if there were no bonus
    joker_chance: float
    joker_cost: float  # what the joker that it may spend would have been worth later

    def ends_in(self, box: Box, with_joker: bool = False) -> float:
        """How often perfect play then writes points in this box. It is not the chance of getting the dice."""
        return float(self.odds[(BOXES.index(box) == BOX_OF) & (POINTS_OF > 0) & (with_joker <= JOKERS_OF)].sum())

    def uses(self, box: Box) -> float:
        """How often perfect play then fills or strikes this box."""
        return float(self.odds[BOXES.index(box) == BOX_OF].sum())


class Comparison:
    def __init__(self, prospects: Prospects, card: Card, move: Roll | Score, best: Roll | Score | None) -> None:
        """If several moves are equally good, `best` says which of them to compare with."""
        self.card, self._prospects = card, prospects
        best_move = best or prospects.outlook.best(card).move
        assert isinstance(best_move, Roll | Score)
        self.played, self.best = self._forecast(move), self._forecast(best_move)
        self.lost = max(0.0, self.best.value - self.played.value)

    @property
    def both_score(self) -> bool:
        return isinstance(self.played.move, Score) and isinstance(self.best.move, Score)

    @cached_property
    def parts(self) -> Parts:
        """What the best move gains over the played one, in each of the four parts."""
        played, best = self.played, self.best
        points, bonus = best.points - played.points, best.bonus - played.bonus
        jokers = played.joker_cost - best.joker_cost
        return Parts(points, bonus, jokers, self.lost - points - bonus - jokers)

    @cached_property
    def is_worth_drilling(self) -> bool:
        if self.lost < LEAST_LOST:
            return False
        values = sorted(self._prospects.outlook.values(self.card))
        return len(values) > 1 and values[-1] - values[-2] > ABOUT_AS_GOOD

    def better_chances(self) -> Chances | None:
        """Finds a box that the best keep aims for, and is clearly likelier to get than the played move is."""
        if isinstance(self.best.move, Score):
            return None
        least = _LONG_SHOT if self.parts.points > 0 else _FAIR_CHANCE
        for box in self._boxes_played_for():
            needs_a_joker = self.best.ends_in(box, with_joker=True) > self.best.ends_in(box) / 3
            # Both chances must allow a joker or neither, and a player who stops before the third roll cannot use one.
            with_joker = needs_a_joker and isinstance(self.played.move, Roll)
            played, best = (self._chance(each.move, box, with_joker) for each in (self.played, self.best))
            if best >= max(played + _LEAST_GAP, least):
                return Chances(box, played, best, with_joker)
        return None

    def _chance(self, move: Roll | Score, box: Box, with_joker: bool) -> float:
        if isinstance(move, Score):
            return float(score(box, self.card.dice) > 0)
        return chance_of(box, move.keep, self.card.rolls_left, with_joker)

    def _boxes_played_for(self) -> list[Box]:
        """The boxes that account for much of the best move's gain, the most important first."""
        played, best = self.played.odds, self.best.odds
        is_reached = (played > 0) | (best > 0)
        worth = self._prospects.to_come[is_reached]
        # Each way to end the round is weighted by how far it is above a poor ending, the tenth percentile.
        rising = worth.argsort()
        poor = worth[rising[((played + best) / 2)[is_reached][rising].cumsum().searchsorted(0.1)]]
        gains = (best - played)[is_reached] * np.maximum(worth - poor, 0) * (POINTS_OF[is_reached] > 0)
        weights = dict(zip(BOXES, np.bincount(BOX_OF[is_reached], gains, len(BOXES)).tolist(), strict=True))
        least = max(0.0, _WORTH_NAMING * max(weights.values()))
        return sorted((box for box in PATTERNS if weights[box] > least), key=lambda box: -weights[box])

    def _forecast(self, move: Roll | Score) -> Forecast:
        odds, outlook = self._prospects.odds(self.card, move), self._prospects.outlook
        means = (self._prospects.figures @ odds).tolist()
        return Forecast(move, odds, outlook.value(self.card, move) - outlook.total, *means)
