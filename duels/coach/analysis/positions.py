"""Stores a position, which is a card at one roll, as JSON. It has no seed, and so reveals no other dice."""

from typing import Any

from duels.rules.card import Card, Round, Rules, Throw
from duels.rules.moves import Joker
from duels.rules.scoring import Box


def to_json(card: Card) -> dict[str, Any]:
    return {
        "bonus_from": card.rules.bonus_from,
        "jokers": card.rules.jokers,
        "boxes": [[each.box, each.points, each.joker and [each.joker.old, each.joker.new]] for each in card.rounds],
        "throws": [[throw.dice, throw.kept] for throw in card.throws],
    }


def from_json(position: dict[str, Any]) -> Card:
    return Card(
        Rules(position["bonus_from"], position["jokers"]),
        tuple(Round((), Box(box), points, joker and Joker(*joker)) for box, points, joker in position["boxes"]),
        tuple(Throw(tuple(dice), tuple(kept)) for dice, kept in position["throws"]),
    )
