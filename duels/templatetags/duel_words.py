from django import template

from duels.presenters.dice import dice_row
from duels.presenters.labels import BOX_NAMES, REACTIONS
from duels.presenters.moves import describe, in_per_cent, in_points, move_as_dice
from duels.presenters.replay import step_of
from duels.rules.scoring import Box

register = template.Library()
register.simple_tag(dice_row)
register.filter(describe)
register.filter(in_per_cent)
register.filter(in_points)
register.filter(move_as_dice)
register.filter(step_of)


@register.filter
def box_name(box: str) -> str:
    return str(BOX_NAMES[Box(box)])


@register.filter
def reaction_words(key: str) -> str:
    return str(REACTIONS[key])
