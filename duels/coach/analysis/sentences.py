"""Why the best move is better, in one or two plain sentences.

The first, if there is one, names a box whose dice the best move is likelier to get. The last says where the best move
gains points and where it gives some up, in figures that add up to the points lost as the page shows them.
"""

from typing import NamedTuple

from django.utils.formats import number_format
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from duels.coach.analysis.comparison import Chances, Comparison, Parts
from duels.coach.analysis.moves import compare
from duels.presenters.labels import BOX_NAMES
from duels.presenters.moves import in_per_cent
from duels.rules.moves import Close, Roll, Score
from duels.solver.review import TOO_CLOSE, Decision

_WORTH_NAMING = 0.25  # A gain is named only if it is at least this share of the points lost.


class Explanation(NamedTuple):
    text: str
    chances: tuple[Chances, ...] = ()  # every percentage that the text names


def explain(decision: Decision) -> Explanation:
    """Says why a decision lost points. It must not be the best move."""
    lost = round(100 * decision.rounded_loss)
    if isinstance(decision.move, Close):
        return Explanation(_closing_sentence(len(decision.card.open_boxes), lost))
    if decision.rounded_loss < TOO_CLOSE:
        return Explanation(_("The two moves are all but equal."))
    assert not isinstance(decision.best, Close)
    comparison = compare(decision.card, decision.move, decision.best)
    if chances := comparison.better_chances():
        return Explanation(f"{_chances_sentence(comparison, chances)} {_points_sentence(comparison, lost)}", (chances,))
    return Explanation(_points_sentence(comparison, lost))


def _closing_sentence(boxes: int, lost: int) -> str:
    return ngettext(
        "Closing the card struck %(count)d open box, which was worth %(points)s on average.",
        "Closing the card struck %(count)d open boxes, which were worth %(points)s on average.",
        boxes,
    ) % {"count": boxes, "points": _with_unit(lost)}


def _chances_sentence(comparison: Comparison, chances: Chances) -> str:
    if chances.with_joker:
        words = _(
            "going for “%(box)s” with a joker, you get it %(high)s of the time by %(best)s, and %(low)s by %(played)s."
        )
    elif comparison.card.rules.jokers:
        words = _(
            "going for “%(box)s” without a joker, you get it %(high)s of the time by %(best)s, "
            "and %(low)s by %(played)s."
        )
    else:
        words = _("going for “%(box)s”, you get it %(high)s of the time by %(best)s, and %(low)s by %(played)s.")
    figures = {"high": in_per_cent(chances.best), "low": in_per_cent(chances.played)}
    moves = {"best": _move_phrase(comparison.best.move), "played": _move_phrase(comparison.played.move)}
    return str(capfirst(words % {"box": BOX_NAMES[chances.box], **figures, **moves}))


def _move_phrase(move: Roll | Score) -> str:
    if isinstance(move, Score):
        return _("stopping now")
    return _("keeping %(faces)s") % {"faces": " ".join(map(str, move.keep))} if move.keep else _("rolling all five")


def _points_sentence(comparison: Comparison, lost: int) -> str:
    """`lost` and the figures are in hundredths of a point."""
    figures = _rounded(named_parts(comparison), lost)
    parts = sorted(zip(figures, _part_labels(comparison), strict=True), key=lambda part: -abs(part[0]))
    gains = _listed([(figure, label) for figure, label in parts if figure > 0])
    if costs := _listed([(-figure, label) for figure, label in parts if figure < 0]):
        words = _("the best move gains %(gains)s, and gives up %(costs)s.") % {"gains": gains, "costs": costs}
    else:
        words = _("the best move gains %(gains)s.") % {"gains": gains}
    is_certain = comparison.both_score and figures[0] == lost and not costs
    return str(capfirst(words)) if is_certain else _("On average, %(gains)s") % {"gains": words}


def named_parts(comparison: Comparison) -> Parts:
    """The bonus and the jokers count with the rest of the card, unless they matter enough to be named."""
    played, best, (points, bonus, jokers, _rest) = comparison.played, comparison.best, comparison.parts
    # The sentence credits this part to spending jokers more or less often, so it is named only if that is its cause.
    is_from_using_them = jokers * (played.joker_chance - best.joker_chance) > 0
    if not (is_from_using_them and (comparison.both_score or _matters(comparison, jokers))):
        jokers = 0
    is_one_box = isinstance(played.move, Score) and isinstance(best.move, Score) and played.move.box is best.move.box
    if is_one_box or len(comparison.card.open_boxes) == 1:
        return Parts(points, comparison.lost - points - jokers, jokers, 0)  # Both leave the same boxes open.
    if not _matters(comparison, bonus):
        bonus = 0
    return Parts(points, bonus, jokers, comparison.lost - points - bonus - jokers)


def _matters(comparison: Comparison, part: float) -> bool:
    """Whether a part is worth naming. A gain explains the best move, but a cost does not, so it must be larger."""
    least = _WORTH_NAMING * comparison.lost if part > 0 else max(map(abs, comparison.parts)) / 2
    return abs(part) >= max(least, TOO_CLOSE)


def _rounded(parts: Parts, total: int) -> list[int]:
    """Rounds the parts to hundredths that add up to `total`, by adjusting those that rounding moved furthest."""
    figures = [round(100 * part) for part in parts]
    while missing := total - sum(figures):
        step = 1 if missing > 0 else -1
        figures[int(max(range(len(parts)), key=lambda place: step * (100 * parts[place] - figures[place])))] += step
    return figures


def _part_labels(comparison: Comparison) -> list[str]:
    """The words for each of the `Parts`."""
    played, best, is_saving = comparison.played.move, comparison.best.move, comparison.parts.jokers > 0
    if isinstance(played, Score) and isinstance(best, Score):
        jokers = _("by saving a joker") if is_saving else _("by spending a joker")
        rest = _("by leaving “%(played)s” open instead of “%(best)s”")
        rest %= {"played": BOX_NAMES[played.box], "best": BOX_NAMES[best.box]}
    else:
        jokers = _("by being less likely to spend a joker") if is_saving else _("by being likelier to spend a joker")
        rest = _("on the rest of the card")
    return [_("this round"), _("on the bonus"), jokers, rest]


def _listed(parts: list[tuple[int, str]]) -> str:
    """Joins the parts into one phrase, in which only the first figure is followed by "points"."""
    items = [f"{(_number if index else _with_unit)(figure)} {label}" for index, (figure, label) in enumerate(parts)]
    return str(get_text_list(items, _("and")))


def _with_unit(hundredths: int) -> str:
    return _("1 point") if hundredths == 100 else _("%(number)s points") % {"number": _number(hundredths)}


def _number(hundredths: int) -> str:
    return number_format(f"{hundredths / 100:.2f}".removesuffix(".00"))
