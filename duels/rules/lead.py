"""A card's lead over the other card, whether that lead is safe, and its progress toward the bonus."""

from itertools import combinations_with_replacement
from typing import NamedTuple

from duels.rules.card import ROUNDS, Card
from duels.rules.dice import DICE, FACES
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, score

_PAR = 3  # Three dice of each face make 63 points.
_ROLLS = list(combinations_with_replacement(FACES, DICE))
_LEAST, _MOST = ({box: limit(score(box, dice) for dice in _ROLLS) for box in BOXES} for limit in (min, max))


class Lead(NamedTuple):
    rounds: int  # that both have played
    points: int  # over those rounds, and negative when behind


class BonusRace(NamedTuple):
    points: int
    target: int
    # How far above the target three of each remaining face would end. None until an upper box is filled.
    pace: int | None
    is_lost: bool


def lead_of(card: Card, other: Card) -> Lead:
    # A closed card counts as having played every round.
    rounds = min(ROUNDS if each.closed else len(each.rounds) for each in (card, other))
    return Lead(rounds, card.after(rounds).total - other.after(rounds).total)


def certain_outcome(card: Card, other: Card) -> float | None:
    """1 if `card` wins whatever the dice and the moves, 0 if it loses, a half for a draw, and otherwise None."""
    (least, most), (other_least, other_most) = _range_of_totals(card), _range_of_totals(other)
    if least > other_most or most < other_least:
        return float(least > other_most)
    return 0.5 if least == most == other_least == other_most else None


def _range_of_totals(card: Card) -> tuple[int, int]:
    """The lowest and the highest total with which the card can end, if it is played to the end."""
    bonus = 0 if card.bonus or bonus_race(card).is_lost else BONUS
    least, most = (sum(points[box] for box in card.open_boxes) for points in (_LEAST, _MOST))
    return card.total + least, card.total + most + bonus


def bonus_race(card: Card) -> BonusRace:
    points, target = card.upper_points, card.rules.bonus_from
    open_faces = [face for face, box in enumerate(UPPER_BOXES, 1) if box not in card.points]
    pace = points + _PAR * sum(open_faces) - target if len(open_faces) < len(UPPER_BOXES) else None
    return BonusRace(points, target, pace, is_lost=points + DICE * sum(open_faces) < target)
