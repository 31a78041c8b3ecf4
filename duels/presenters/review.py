"""Chooses the moments that a review shows, and sets each card's points lost beside the bots'."""

from typing import NamedTuple

from duels.models import Side
from duels.presenters.moves import Bars, bars_of_win_chances
from duels.selectors.viewing import SeatView
from duels.services.bots import BOTS, Bot
from duels.solver.review import Decision, Review
from duels.solver.winning.story import Gambles

COSTLIEST = 3
_BEYOND_THE_BOTS = 1.25  # A card that loses this many times what the weakest bot does is like no bot's.


class ReviewedSeat(NamedTuple):
    side: Side
    seat: SeatView
    review: Review
    gambles: Gambles

    @property
    def figures(self) -> dict[str, int]:
        """Points expected, won by luck and lost. Luck absorbs the rounding, so that they add up to the total."""
        expected, lost = round(self.review.expectation), round(self.review.lost)
        return {"expected": expected, "luck": self.review.total - expected + lost, "lost": lost}

    @property
    def plays_like(self) -> Bot | None:
        """The bot that usually loses about as many points as this card did."""
        lost = self.review.lost
        if lost > _BEYOND_THE_BOTS * max(bot.lost for bot in BOTS.values()):
            return None
        return min(BOTS.values(), key=lambda bot: abs(bot.lost - lost))


class Moment(NamedTuple):
    made_by: ReviewedSeat
    decision: Decision

    @property
    def chances(self) -> Bars:
        """The two chances to win, if the move is a good gamble."""
        return bars_of_win_chances(self.made_by.gambles[self.decision.number])


def costliest(seats: list[ReviewedSeat]) -> list[Moment]:
    mistakes = [
        Moment(seat, each)
        for seat in seats
        for each in seat.review.decisions
        if not each.is_good_enough and each.number not in seat.gambles
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.decision.lost)[:COSTLIEST]


def good_gambles(seats: list[ReviewedSeat]) -> list[Moment]:
    return [Moment(seat, each) for seat in seats for each in seat.review.decisions if each.number in seat.gambles]


class ScaleRow(NamedTuple):
    """The points lost by one of the duel's cards, or by a bot's average card."""

    lost: int
    seat: SeatView | None = None
    bot: Bot | None = None


def scale(seats: list[ReviewedSeat]) -> list[ScaleRow]:
    """The fewest points lost come first. A card that was closed early cannot be compared, and is left out."""
    full = [each for each in seats if not each.review.card.closed]
    if not full:
        return []
    rows = [ScaleRow(each.figures["lost"], seat=each.seat) for each in full]
    rows += [ScaleRow(bot.lost, bot=bot) for bot in BOTS.values()]
    return sorted(rows, key=lambda row: row.lost)
