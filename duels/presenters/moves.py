"""A move in words and as dice, and the figures that go with it."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.formats import number_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from duels.presenters.dice import dice_row
from duels.presenters.labels import BOX_NAMES
from duels.rules.card import Card
from duels.rules.moves import Close, Move, Roll, Score
from duels.rules.scoring import UPPER_BOXES, score
from duels.solver.outlook import NEGLIGIBLE
from duels.solver.winning.gambles import Gamble


class Bar(NamedTuple):
    width: int  # in per cent
    figure: str


class Bars(NamedTuple):
    """One figure for each of two moves."""

    title: str
    played: Bar
    other: Bar

    @property
    def swapped(self) -> "Bars":
        return Bars(self.title, self.other, self.played)


def describe(card: Card, move: Move) -> str:
    match move:
        case Roll(()):
            return _("roll all five") if card.throws else _("play on")
        case Roll(keep):
            return _("keep %(faces)s") % {"faces": " ".join(map(str, keep))}
        case Score(box, joker):
            points = score(box, card.dice_with(joker))
            words = _("score %(points)s in “%(box)s”") if points else _("strike “%(box)s”")
            words %= {"box": BOX_NAMES[box], "points": in_points(points)}
            return f"{words} ({_('Joker')}: {joker.old} → {joker.new})" if joker else words
        case Close():
            return _("leave the card unfinished")


def move_as_dice(card: Card, move: Move) -> SafeString:
    """The dice in rising order. It marks those that the move keeps or scores in an upper box, and one that it turns."""
    faces, turned = sorted(card.dice), None
    wanted = move.keep if isinstance(move, Roll) else ()
    if isinstance(move, Score) and move.joker:
        turned = faces.index(move.joker.old) + 1
        faces[turned - 1] = move.joker.new
    if isinstance(move, Score) and move.box in UPPER_BOXES:
        wanted = (UPPER_BOXES.index(move.box) + 1,) * len(faces)
    marked = [(face, faces[:place].count(face) < wanted.count(face)) for place, face in enumerate(faces)]
    return dice_row(marked, turned)


def in_points(count: float) -> str:
    """In whole points, which are enough for a player."""
    if NEGLIGIBLE <= count <= 0.5:
        return _("under 1 point")
    return ngettext("%(count)d point", "%(count)d points", round(count)) % {"count": round(count)}


def in_per_cent(chance: float, decimals: int = 0) -> str:
    """It adds decimals rather than show 0% for what can happen, or 100% for what can fail."""
    while 0 < chance < 1 and round(100 * chance, decimals) in (0, 100):
        decimals += 1
    return number_format(f"{100 * chance:.{decimals}f}") + "%"


def bars_of_chances(title: str, played: float, other: float) -> Bars:
    return _bars(title, played, other, 1, in_per_cent)


def bars_of_win_chances(gamble: Gamble) -> Bars:
    return bars_of_chances(_("Chance to win"), *gamble)


def bars_of_points(title: str, played: float, other: float) -> Bars:
    return _bars(
        title, played, other, max(played, other), lambda points, decimals: number_format(f"{points:.{decimals}f}")
    )


def _bars(title: str, played: float, other: float, full: float, show: Callable[[float, int], str]) -> Bars:
    """The figures are whole numbers, unless those would hide the difference."""
    decimals = int(show(played, 0) == show(other, 0))
    return Bars(title, *(Bar(round(100 * each / full), show(each, decimals)) for each in (played, other)))
