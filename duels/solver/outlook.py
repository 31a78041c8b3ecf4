"""What every move of a round is worth. It takes a card, which holds no seed, so it cannot know the dice to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from duels.rules.card import Card, turned
from duels.rules.dice import DICE, FACES, Dice
from duels.rules.moves import Close, Joker, Move, Roll, Score
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, Box, score
from duels.solver.lattice import ROW, Values
from duels.solver.rounds import Rounds

_BIT = {box: 1 << place for place, box in enumerate(BOXES)}


def expected_total(table: Values, card: Card) -> float:
    """The expected final score of a card between rounds, with perfect play from there."""
    return card.total + float(table[used_by(card), card.bonus_needs, card.jokers_left])


def used_by(card: Card) -> int:
    """Its filled boxes, as the tables' first index."""
    return sum(_BIT[box] for box in card.points)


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
        """`card` is at some roll of this round, and `move` is legal for it."""
        match move:
            case Roll(keep):
                return self.total + float(self.keeps[card.rolls_left][ROW[keep]])
            case Score(box, joker):
                return self._score(box, score(box, card.dice_with(joker)), self.jokers - bool(joker))
            case Close():
                return self.total

    def options(self, card: Card) -> dict[Move, float]:
        """The moves worth weighing. Scores come first, so that of equal moves the simplest is the best."""
        return {move: self.value(card, move) for move in candidates(card)}

    def _score(self, box: Box, points: int, jokers: int) -> float:
        needs = max(0, self.needs - points) if box in UPPER_BOXES else self.needs
        bonus = BONUS if self.needs and not needs else 0
        return self.total + points + bonus + self.table.item(self.used | _BIT[box], needs, jokers)


def outlooks(table: Values, cards: Sequence[Card]) -> list[Outlook]:
    """For the round that each card is in or about to start. Many cost little more than one."""
    used, needs = np.array([(used_by(card), card.bonus_needs) for card in cards]).T
    rounds, wanted = Rounds(table, len(cards), keep_keeps=True), {card.jokers_left for card in cards}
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
    moves: list[Move] = [Score(box) for box in boxes]
    if card.rolls_left:
        moves += _keeps(dice)
    elif card.jokers_left:
        moves += [move for move in _joker_scores(dice) if move.box in boxes]
    return moves


@cache
def _keeps(dice: Dice) -> list[Roll]:
    return [Roll(keep) for size in reversed(range(DICE)) for keep in sorted(set(combinations(dice, size)))]


@cache
def _joker_scores(dice: Dice) -> list[Score]:
    # More points in a box are never worse, so only each box's highest score matters.
    outcomes = {Joker(old, new): turned(dice, Joker(old, new)) for old in sorted(set(dice)) for new in FACES}
    best = {box: max(outcomes, key=lambda joker: score(box, outcomes[joker])) for box in BOXES}
    return [Score(box, joker) for box, joker in best.items() if score(box, outcomes[joker]) > score(box, dice)]
