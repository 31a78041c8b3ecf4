"""Habits are the few kinds of mistake that a player can recognise. `habit_of` assigns a mistake to one."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from duels.coach.analysis.comparison import Comparison, Forecast
from duels.rules.dice import DICE, Dice
from duels.rules.moves import Roll, Score
from duels.rules.scoring import Box

_STRAIGHTS = (Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT)
_CHASING = 0.1  # A keep chases a straight if its chance of one is this much above the best move's.


class Habit(models.TextChoices):
    EARLY_JOKERS = "early_jokers", _("Spending jokers early")
    HOARDING = "hoarding", _("Holding on to jokers")
    BONUS = "bonus", _("Neglecting the bonus")
    STRAIGHTS = "straights", _("Chasing straights")
    CHANCE = "chance", _("Using Chance too soon")
    STRIKES = "strikes", _("Striking the wrong box")
    STOPPING = "stopping", _("Stopping with rolls left")
    OTHER = "other", _("Other keeps and boxes")


ADVICE = {
    Habit.EARLY_JOKERS: _(
        "A joker is worth most on a Yatzy or a large straight. While many rounds are left, a few points do not pay "
        "for one."
    ),
    Habit.HOARDING: _(
        "A joker that is left at the end scores nothing. Spend one when it completes a big box, and more freely "
        "late in the card."
    ),
    Habit.BONUS: _(
        "The bonus is 35 points, and takes about three of each face. Four of a high face pay for a slip elsewhere; "
        "two put you behind."
    ),
    Habit.STRAIGHTS: _("Three dice in a row look like more than they are. A pair often keeps more boxes within reach."),
    Habit.CHANCE: _(
        "Chance takes any roll, so it is worth most when nothing else fits. Early on, a low box is often the "
        "cheaper place for a bad roll."
    ),
    Habit.STRIKES: _(
        "Strike the box that is worth least left open, which is not always the hardest one. While you have jokers, "
        "the big boxes are within reach."
    ),
    Habit.STOPPING: _("Keep the dice that score, and roll the others. Another roll often risks nothing."),
    Habit.OTHER: _("These have no one cause. Before you keep, look at which boxes are still open."),
}


def habit_of(comparison: Comparison) -> Habit:
    """Classifies a mistake. If several habits fit, the one that is tested first wins."""
    played, best, parts = comparison.played, comparison.best, comparison.parts
    is_for_the_bonus = parts.bonus >= max(comparison.lost / 2, parts.jokers, parts.points + parts.rest)
    if isinstance(played.move, Roll):
        if _is_a_run(played.move.keep) and _chance_of_a_straight(played) - _chance_of_a_straight(best) >= _CHASING:
            return Habit.STRAIGHTS
        return Habit.BONUS if is_for_the_bonus else Habit.OTHER
    has_later_rounds = len(comparison.card.open_boxes) > 1
    if isinstance(best.move, Score) and played.joker_chance > best.joker_chance and has_later_rounds:
        return Habit.EARLY_JOKERS
    if isinstance(best.move, Score) and played.joker_chance < best.joker_chance:
        return Habit.HOARDING
    is_the_right_box = isinstance(best.move, Score) and best.move.box is played.move.box
    if played.move.box is Box.CHANCE and has_later_rounds and not is_the_right_box:
        return Habit.CHANCE
    if isinstance(best.move, Roll):
        return Habit.STOPPING
    if is_for_the_bonus:
        return Habit.BONUS
    return Habit.OTHER if played.points or is_the_right_box else Habit.STRIKES


def _is_a_run(keep: Dice) -> bool:
    """Whether the kept dice could be part of a straight. Other keeps can raise its chance too, but by accident."""
    return len(set(keep)) == len(keep) >= 2 and max(keep) - min(keep) < DICE


def _chance_of_a_straight(forecast: Forecast) -> float:
    return sum(map(forecast.ends_in, _STRAIGHTS))
