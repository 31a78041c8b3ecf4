"""One sentence on who won a duel, and how much of that was skill and how much was luck."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from duels.models import Closing, Side
from duels.presenters.moves import in_points
from duels.rules.moves import Close
from duels.selectors.viewing import SeatView
from duels.solver.review import Review


class Margin(NamedTuple):
    """The winner's lead in whole points. `skill` is the part that came from better choices, and the rest is luck."""

    winner: Side
    points: int
    skill: int
    closing: int  # the points that the loser lost because their card was closed early

    @classmethod
    def of(cls, reviews: dict[Side, Review]) -> "Margin":
        (side, winner), (_side, loser) = sorted(reviews.items(), key=lambda each: (-each[1].total, each[1].lost))
        closing = sum(each.lost for each in loser.decisions if isinstance(each.move, Close))
        return cls(side, winner.total - loser.total, round(loser.lost - winner.lost), round(closing))


def against_the_par(player: Review, par: Review) -> str:
    words = _(
        "A total of %(total)d, against %(par)d on Bot Ada's card. The choices cost %(lost)s against perfect play."
    )
    return words % {"total": player.total, "par": par.total, "lost": in_points(round(player.lost))}


def verdict(margin: Margin, seats: dict[Side, SeatView]) -> str:
    """One sentence that says who won, and how much of the margin was skill and how much was luck."""
    winner, loser = (seats[side] for side in sorted(seats, key=lambda side: side != margin.winner))
    assert winner.player
    assert loser.player
    luck = margin.points - margin.skill
    figures = {"margin": margin.points, "skill": margin.skill, "luck": luck, "closing": margin.closing}
    names = {"winner": winner.player.name, "loser": loser.player.name}
    points = {key: in_points(abs(each)) for key, each in figures.items()}
    return _wording(margin, luck, loser.closing) % (names | points)


def _wording(margin: Margin, luck: int, closing: str) -> str:
    if 0 < margin.points < 2 * margin.closing:
        if closing == Closing.GAVE_UP:
            return _("%(winner)s won by %(margin)s: %(loser)s gave up, at a cost of %(closing)s.")
        if closing == Closing.TIME:
            return _("%(winner)s won by %(margin)s: %(loser)s ran out of time, at a cost of %(closing)s.")
        return _("%(winner)s won by %(margin)s: %(loser)s's card was closed early, at a cost of %(closing)s.")
    if not margin.points:
        if margin.skill:
            return _("A draw: %(winner)s gained %(skill)s by better choices, and %(loser)s as much by luck.")
        return _("A draw, with equally good choices and equal luck.")
    if not luck:
        return _("%(winner)s won by %(margin)s, all from better choices.")
    if not margin.skill:
        return _("%(winner)s won by %(margin)s, all from luckier dice: the choices were equally good.")
    if luck < 0:
        # Luck is the difference between the two players here. The winner's own dice may well have been good.
        return _(
            "%(winner)s won by %(margin)s: better choices gave %(skill)s, "
            "and %(loser)s's better luck took back %(luck)s."
        )
    if margin.skill < 0:
        return _("%(winner)s won by %(margin)s on luck: better dice gave %(luck)s, and worse choices lost %(skill)s.")
    return _("%(winner)s won by %(margin)s: %(skill)s from better choices, and %(luck)s from luckier dice.")
