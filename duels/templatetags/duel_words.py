from django import template

from duels.presenters.dice import dice_row
from duels.presenters.labels import BOX_NAMES, REACTIONS
from duels.presenters.review import describe
from duels.rules.card import Card
from duels.rules.scoring import Box

register = template.Library()
register.simple_tag(dice_row)
register.filter(describe)


@register.filter
def box_name(box: str) -> str:
    return str(BOX_NAMES[Box(box)])


@register.filter
def reaction_words(key: str) -> str:
    return str(REACTIONS[key])


@register.filter
def faces(card: Card) -> list[tuple[int, bool]]:
    """The card's current dice in the form that `dice_row` takes, with none marked as kept."""
    return [(face, False) for face in card.dice]
