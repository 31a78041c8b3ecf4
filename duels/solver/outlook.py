"""What every move of a round is worth. It takes a card, which holds no seed, so it cannot know the dice to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import inf
from typing import NamedTuple

import numpy as np

from duels.rules.card import Card, turned
from duels.rules.dice import DICE, FACES, Dice
from duels.rules.moves import Close, Joker, Move, Roll, Score
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, Box, score, scores
from duels.solver.lattice import ROW, Values
from duels.solver.rounds import Rounds
from duels.solver.states import Indexes

# Smaller differences are rounding in the table.
NEGLIGIBLE = 0.001

_BIT = {box: 1 << place for place, box in enumerate(BOXES)}
_PLAIN = {box: Score(box) for box in BOXES}


def expected_total(table: Values, card: Card) -> float:
    """The expected final score of a card between rounds, with perfect play from there."""
    return card.total + float(table[used_by(card), card.bonus_needs, card.jokers_left])


def used_by(card: Card) -> int:
    """The card's filled boxes as a bit mask, which is the table's first index."""
    return sum(_BIT[box] for box in card.points)


class Best(NamedTuple):
    move: Move
    value: float
    lead: float = inf  # over the second-best move; a move that is just as good as the best is not second


@dataclass(frozen=True)
class Outlook:
    """One round of one card. Values are expected final scores, with perfect play after the move."""

    table: Values
    used: int
    needs: int
    jokers: int
    total: int
    keeps: dict[int, Values]  # by the rolls left before rolling

    def value(self, card: Card, move: Move) -> float:
        """The expected final score after `move`. `card` must be in this round, and the move must be legal."""
        match move:
            case Roll(keep):
                return self.total + float(self.keeps[card.rolls_left][ROW[keep]])
            case Score(box, joker):
                return self._score(box, score(box, card.dice_with(joker)), self.jokers - bool(joker))
            case Close():
                return self.total

    def options(self, card: Card) -> dict[Move, float]:
        """The value of each candidate move. Scores come first, so that the simplest of equal moves is chosen."""
        return dict(zip(candidates(card), self.values(card), strict=True))

    def best(self, card: Card) -> Best:
        values = self.values(card)
        most = max(values)
        second = max((value for value in values if most - value >= NEGLIGIBLE), default=-inf)
        return Best(candidates(card)[values.index(most)], most, most - second)

    def values(self, card: Card) -> list[float]:
        """The values of `candidates(card)`, in the same order."""
        dice, filled = tuple(sorted(card.dice)), card.points
        values = [self._score(box, points, self.jokers) for box, points in scores(dice).items() if box not in filled]
        if card.rolls_left:
            values += [self.total + each for each in self.keeps[card.rolls_left][_rows_of_keeps(dice)].tolist()]
        elif self.jokers:
            turns = _joker_scores(dice)
            values += [
                self._score(move.box, points, self.jokers - 1) for move, points in turns if move.box not in filled
            ]
        return values

    def _score(self, box: Box, points: int, jokers: int) -> float:
        needs = max(0, self.needs - points) if box in UPPER_BOXES else self.needs
        bonus = BONUS if self.needs and not needs else 0
        return self.total + points + bonus + self.table.item(self.used | _BIT[box], needs, jokers)


def outlooks(table: Values, cards: Sequence[Card]) -> list[Outlook]:
    """An outlook for the round that each card is in or about to start. Many cost little more than one."""
    used, needs = np.array([(used_by(card), card.bonus_needs) for card in cards]).T
    rounds, wanted = Rounds(table, len(cards), store_keeps=True), {card.jokers_left for card in cards}
    keeps = {}
    for jokers in rounds.solve(used, needs, wanted):
        keeps[jokers] = dict(rounds.keeps)
    return [
        Outlook(
            table,
            int(used[place]),
            card.bonus_needs,
            card.jokers_left,
            card.total,
            {rolls_left: values[:, place] for rolls_left, values in keeps[card.jokers_left].items()},
        )
        for place, card in enumerate(cards)
    ]


def candidates(card: Card) -> list[Move]:
    """Every open box and every keep; after the third roll, the best use of a joker in each box that it helps."""
    dice, boxes = tuple(sorted(card.dice)), card.open_boxes
    moves: list[Move] = [_PLAIN[box] for box in boxes]
    if card.rolls_left:
        moves += _keeps(dice)
    elif card.jokers_left:
        moves += [move for move, _ in _joker_scores(dice) if move.box in boxes]
    return moves


@cache
def _keeps(dice: Dice) -> list[Roll]:
    return [Roll(keep) for size in reversed(range(DICE)) for keep in sorted(set(combinations(dice, size)))]


@cache
def _rows_of_keeps(dice: Dice) -> Indexes:
    return np.array([ROW[move.keep] for move in _keeps(dice)])


@cache
def _joker_scores(dice: Dice) -> list[tuple[Score, int]]:
    # More points in a box are never worse, so only each box's highest score matters.
    jokers = [Joker(old, new) for old in sorted(set(dice)) for new in FACES]
    by_box = zip(*(scores(turned(dice, joker)).values() for joker in jokers), strict=True)
    return [
        (Score(box, jokers[points.index(max(points))]), max(points))
        for (box, plain), points in zip(scores(dice).items(), by_box, strict=True)
        if max(points) > plain
    ]
