"""Why a move is refused."""

from enum import Enum


class BrokenRule(Enum):
    """Every way in which a well-formed move can break the rules."""

    CARD_DONE = "the card is already done"
    NOT_STARTED = "a card cannot be closed before its first roll"
    NOT_ROLLED = "the dice have not been rolled in this round"
    NO_ROLLS_LEFT = "a round has three rolls at most"
    NO_FREE_DIE = "a roll needs at least one free die"
    NO_SUCH_DICE = "those dice are not on the table"
    BOX_TAKEN = "that box is already filled"
    NO_JOKERS_LEFT = "there are no jokers left"
    JOKER_TOO_EARLY = "a joker is allowed only after the third roll"
    JOKER_CHANGES_NOTHING = "a joker must change a die"


class MalformedMove(ValueError):
    """Text that is not in the move notation."""


class IllegalMove(ValueError):
    def __init__(self, rule: BrokenRule) -> None:
        super().__init__(rule.value)
        self.rule = rule
