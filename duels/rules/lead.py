"""A card's lead over the other card, and its progress toward the bonus."""

from typing import NamedTuple

from duels.rules.card import ROUNDS, Card
from duels.rules.dice import DICE
from duels.rules.scoring import UPPER_BOXES

_PAR = 3  # Three dice of each face make 63 points.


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
    total, other_total = (Card(each.rules, each.rounds[:rounds]).total for each in (card, other))
    return Lead(rounds, total - other_total)


def bonus_race(card: Card) -> BonusRace:
    points, target = card.upper_points, card.rules.bonus_from
    open_faces = [face for face, box in enumerate(UPPER_BOXES, 1) if box not in card.points]
    pace = points + _PAR * sum(open_faces) - target if len(open_faces) < len(UPPER_BOXES) else None
    return BonusRace(points, target, pace, is_lost=points + DICE * sum(open_faces) < target)
