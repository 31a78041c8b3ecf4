"""Why a move is refused, in words for the player."""

from django.utils.translation import gettext_lazy as _

from config.web.refusals import Refusal
from duels.rules.errors import BrokenRule, IllegalMove

_MESSAGES = {
    BrokenRule.CARD_DONE: _("Your card is already done."),
    BrokenRule.NOT_STARTED: _("You have not rolled yet, so you can simply leave the table."),
    BrokenRule.NOT_ROLLED: _("Roll the dice first."),
    BrokenRule.NO_ROLLS_LEFT: _("You have no rolls left. Choose a box."),
    BrokenRule.NO_FREE_DIE: _("Release a die to roll again."),
    BrokenRule.NO_SUCH_DICE: _("Those dice are not on the table."),
    BrokenRule.BOX_TAKEN: _("That box is already filled."),
    BrokenRule.NO_JOKERS_LEFT: _("You have no jokers left."),
    BrokenRule.JOKER_TOO_EARLY: _("A joker is allowed only after the third roll."),
    BrokenRule.JOKER_CHANGES_NOTHING: _("A joker must change a die."),
}


class Stale(Refusal):
    """The move was meant for a card that has changed since: a repeat, or another tab was first."""

    def __init__(self) -> None:
        super().__init__("stale", _("Your card has changed since. This is how it stands."))


def illegal_move(error: IllegalMove) -> Refusal:
    return Refusal(error.rule.name.lower(), _MESSAGES[error.rule])


def not_seated() -> Refusal:
    return Refusal("not_seated", _("You have no seat at this table."))


def duel_over() -> Refusal:
    return Refusal("duel_over", _("This duel is over."))
