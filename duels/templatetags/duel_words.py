from django import template

from duels.presenters.dice import dice_row
from duels.presenters.labels import BOX_NAMES, REACTIONS
from duels.rules.scoring import Box

register = template.Library()
register.simple_tag(dice_row)


@register.filter
def box_name(box: str) -> str:
    return str(BOX_NAMES[Box(box)])


@register.filter
def reaction_words(key: str) -> str:
    return str(REACTIONS[key])
