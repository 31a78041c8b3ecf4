"""Habits are the few kinds of mistake that a player can recognise. `habit_of` assigns a mistake to one."""

from collections import Counter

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
    ROLLING_ON = "rolling_on", _("Rolling past a good score")
    MISSED_STRAIGHTS = "missed_straights", _("Passing up straights")
    TOO_MANY = "too_many", _("Keeping too many dice")
    TOO_FEW = "too_few", _("Letting good dice go")
    WRONG_FACE = "wrong_face", _("Collecting the wrong number")
    WRONG_BOX = "wrong_box", _("Scoring in the wrong box")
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
    Habit.ROLLING_ON: _(
        "When the dice already fill a hard box, take it. Rolling on gives up sure points for a small chance of more."
    ),
    Habit.MISSED_STRAIGHTS: _(
        "While a straight is open, four dice in a row are usually worth keeping, and late in the card three often are."
    ),
    Habit.TOO_MANY: _(
        "Keep only the dice that you are playing for. A spare die, even a high one, is one roll fewer at what you need."
    ),
    Habit.TOO_FEW: _("Keep every die that helps the box that you are playing for. It may not come up again."),
    Habit.WRONG_FACE: _(
        "Collect the number that you have most of, above all if its box is open. A low pair often beats a lone six."
    ),
    Habit.WRONG_BOX: _(
        "The most points now are not always the best. Fill the box that will be hardest to fill well later."
    ),
    Habit.OTHER: _("These have no one cause. Before you keep, look at which boxes are still open."),
}


def habit_of(comparison: Comparison) -> Habit:
    """Classifies a mistake. If several habits fit, the one that is tested first wins."""
    played = comparison.played.move
    return _habit_of_a_keep(comparison, played) if isinstance(played, Roll) else _habit_of_a_box(comparison, played)


def _habit_of_a_keep(comparison: Comparison, move: Roll) -> Habit:
    best = comparison.best.move
    more_straights = _chance_of_a_straight(comparison.played) - _chance_of_a_straight(comparison.best)
    if _is_a_run(move.keep) and more_straights >= _CHASING:
        return Habit.STRAIGHTS
    if _is_for_the_bonus(comparison):
        return Habit.BONUS
    if isinstance(best, Score):
        return Habit.ROLLING_ON
    if _is_a_run(best.keep) and -more_straights >= _CHASING:
        return Habit.MISSED_STRAIGHTS
    if Counter(move.keep) > Counter(best.keep):
        return Habit.TOO_MANY
    if Counter(move.keep) < Counter(best.keep):
        return Habit.TOO_FEW
    is_one_other_face = len(set(best.keep)) == 1 and best.keep[0] not in move.keep
    return Habit.WRONG_FACE if is_one_other_face else Habit.OTHER


def _habit_of_a_box(comparison: Comparison, move: Score) -> Habit:
    played, best = comparison.played, comparison.best
    has_later_rounds = len(comparison.card.open_boxes) > 1
    if isinstance(best.move, Score) and played.joker_chance > best.joker_chance and has_later_rounds:
        return Habit.EARLY_JOKERS
    if isinstance(best.move, Score) and played.joker_chance < best.joker_chance:
        return Habit.HOARDING
    is_the_right_box = isinstance(best.move, Score) and best.move.box is move.box
    if move.box is Box.CHANCE and has_later_rounds and not is_the_right_box:
        return Habit.CHANCE
    if isinstance(best.move, Roll):
        return Habit.STOPPING
    if _is_for_the_bonus(comparison):
        return Habit.BONUS
    if is_the_right_box:
        return Habit.OTHER
    return Habit.WRONG_BOX if played.points else Habit.STRIKES


def _is_for_the_bonus(comparison: Comparison) -> bool:
    parts = comparison.parts
    return parts.bonus >= max(comparison.lost / 2, parts.jokers, parts.points + parts.rest)


def _is_a_run(keep: Dice) -> bool:
    """Whether the kept dice could be part of a straight. Other keeps can raise its chance too, but by accident."""
    return len(set(keep)) == len(keep) >= 2 and max(keep) - min(keep) < DICE


def _chance_of_a_straight(forecast: Forecast) -> float:
    return sum(map(forecast.ends_in, _STRAIGHTS))
