"""A review in a casual player's words."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from duels.labels import BOX_NAMES
from duels.rules.card import Card
from duels.rules.moves import Close, Move, Roll, Score
from duels.rules.scoring import score
from duels.seats import Side
from duels.sight import SeatView
from duels.solver.review import Decision, Review

COSTLIEST = 3


class ReviewedSeat(NamedTuple):
    side: Side
    seat: SeatView
    review: Review


class Moment(NamedTuple):
    seat: ReviewedSeat
    decision: Decision

    @property
    def dice(self) -> list[tuple[int, bool]]:
        return [(face, False) for face in self.decision.card.dice]

    @property
    def round(self) -> int:
        """A card that was closed between rounds ends with the round that it had scored."""
        return self.decision.round if self.decision.roll else self.decision.round - 1

    @property
    def played(self) -> str:
        return describe(self.decision.card, self.decision.move)


def describe(card: Card, move: Move) -> str:
    match move:
        case Roll(()):
            return _("roll all five") if card.throws else _("play on")
        case Roll(keep):
            return _("keep %(faces)s") % {"faces": " ".join(map(str, keep))}
        case Score(box, joker):
            values = {"box": BOX_NAMES[box], "points": score(box, card.dice_with(joker))}
            words = (_("score %(points)d in “%(box)s”") if values["points"] else _("strike “%(box)s”")) % values
            return f"{words} ({_('Joker')}: {joker.old} → {joker.new})" if joker else words
        case Close():
            return _("give up, or run out of time")


def costliest(seats: list[ReviewedSeat]) -> list[Moment]:
    moments = [Moment(seat, each) for seat in seats for each in seat.review.decisions if not each.is_best]
    return sorted(moments, key=lambda moment: -moment.decision.lost)[:COSTLIEST]


def verdict(seats: list[ReviewedSeat]) -> str:
    """The margin as skill plus luck, in whole points that add up."""
    winner, loser = sorted(seats, key=lambda each: (-each.review.total, each.review.lost))
    assert winner.seat.player
    assert loser.seat.player
    margin = winner.review.total - loser.review.total
    skill = round(loser.review.lost - winner.review.lost)
    luck = margin - skill
    closing = round(sum(each.lost for each in loser.review.decisions if isinstance(each.move, Close)))
    if 0 < margin < 2 * closing:
        words = _("%(winner)s won by %(margin)d: %(loser)s gave up or ran out of time, which cost %(closing)d.")
    elif not margin:
        words = (
            _("A draw: %(winner)s gained %(skill)d by better choices, and %(loser)s as much by luck.")
            if skill
            else _("A draw, with equally good choices and equal luck.")
        )
    elif not luck:
        words = _("%(winner)s won by %(margin)d, all of it from better choices.")
    elif not skill:
        words = _("%(winner)s won by %(margin)d, all of it from luckier dice: the choices were equally good.")
    elif luck < 0:
        words = _("%(winner)s won by %(margin)d: better choices were worth %(skill)d, and bad luck took back %(luck)d.")
    elif skill < 0:
        words = _(
            "%(winner)s won by %(margin)d on luck: the dice gave %(luck)d, and worse choices lost %(skill)d of that."
        )
    else:
        words = _("%(winner)s won by %(margin)d: %(skill)d from better choices, and %(luck)d from luckier dice.")
    names = {"winner": winner.seat.player.name, "loser": loser.seat.player.name}
    return words % (names | {"margin": margin, "skill": abs(skill), "luck": abs(luck), "closing": closing})
