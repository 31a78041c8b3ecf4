"""A hard move is a best move that is clearly better than everything that a casual player would think of first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from duels.coach.analysis.moves import prospects_of
from duels.rules.card import Card
from duels.rules.dice import DICE
from duels.rules.moves import Roll, Score
from duels.rules.scoring import UPPER_BOXES, Box, score
from duels.solver.outlook import candidates
from duels.solver.review import Decision, Review

HARDEST = 2  # of each card
LEAST_GAIN = 1.0  # over the best of the obvious moves, in points
_STRAIGHTS = {Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT}


class HardMove(NamedTuple):
    decision: Decision
    obvious: Decision  # the best of the obvious moves, judged as if it had been made


def hardest_moves(review: Review) -> list[HardMove]:
    found = [
        HardMove(each, obvious)
        for each in review.decisions
        if each.is_best and (obvious := _best_obvious_move(each)) and obvious.lost >= LEAST_GAIN
    ]
    return sorted(found, key=lambda each: -each.obvious.lost)[:HARDEST]


def _best_obvious_move(decision: Decision) -> Decision | None:
    card = decision.card
    if len(card.open_boxes) == 1:  # With one box left, what to play for is plain.
        return None
    moves = list(_obvious_keeps(card) if card.rolls_left else []) + list(_obvious_boxes(card))
    if decision.move in moves:
        return None
    outlook = prospects_of(card).outlook
    move = max(moves, key=lambda each: outlook.value(card, each))
    if (
        isinstance(move, Score)
        and isinstance(decision.move, Score)
        and _points(card, move) < _points(card, decision.move)
    ):
        return None  # Nobody is tempted by fewer points.
    return replace(decision, move=move, best=decision.move, lost=decision.best_value - outlook.value(card, move))


def _obvious_keeps(card: Card) -> Iterator[Roll]:
    """The most common face, all the dice of a face whose box is open, two pairs, and three or four of a straight."""
    counts = Counter(sorted(card.dice))
    keeps = [
        (face,) * count
        for face, count in counts.items()
        if count == max(counts.values()) or (count > 1 and UPPER_BOXES[face - 1] in card.open_boxes)
    ]
    if Box.FULL_HOUSE in card.open_boxes and sorted(counts.values()) == [1, 2, 2]:
        keeps.append(tuple(face for face in counts.elements() if counts[face] == 2))
    if _STRAIGHTS.intersection(card.open_boxes):
        runs = (tuple(face for face in counts if first <= face < first + 4) for first in (1, 2, 3))
        keeps += [run for run in runs if len(run) >= 3]
    return (Roll(keep[: DICE - 1]) for keep in keeps)


def _obvious_boxes(card: Card) -> Iterator[Score]:
    """The most points, with a joker or without. A good score for its box. The usual places for a bad roll."""
    points = {each: _points(card, each) for each in candidates(card) if isinstance(each, Score)}
    most_without_a_joker = max(scored for move, scored in points.items() if not move.joker)
    for move, scored in points.items():
        is_most = scored == (max(points.values()) if move.joker else most_without_a_joker)
        is_for_a_bad_roll = not move.joker and move.box in (card.open_boxes[0], Box.YATZY, Box.CHANCE)
        if is_most or is_for_a_bad_roll or _is_a_good_score(move.box, scored):
            yield move


def _points(card: Card, move: Score) -> int:
    return score(move.box, card.dice_with(move.joker))


def _is_a_good_score(box: Box, points: int) -> bool:
    if box in UPPER_BOXES:
        return points >= 3 * (UPPER_BOXES.index(box) + 1)
    return points > 0 and box is not Box.CHANCE
