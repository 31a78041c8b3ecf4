"""The main reason why the best move is better, as one short sentence and a pair of bars."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from duels.coach.analysis.comparison import Chances, Comparison
from duels.coach.analysis.moves import compare
from duels.coach.analysis.sentences import named_parts
from duels.presenters.labels import BOX_NAMES
from duels.presenters.moves import Bars, bars_of_chances, bars_of_points
from duels.reviews import solution
from duels.rules.card import Card
from duels.rules.moves import Close, Score
from duels.rules.scoring import BOXES, Box
from duels.solver.outlook import used_by
from duels.solver.review import TOO_CLOSE, Decision

_LEAST_GAP = 0.025  # between two chances that are shown as a reason


class Reason(NamedTuple):
    sentence: str
    bars: Bars | None = None


def reason_for(decision: Decision) -> Reason:
    """Says why a decision lost points. It must not be the best move."""
    if isinstance(decision.move, Close):
        boxes = len(decision.card.open_boxes)
        words = ngettext(
            "Closing the card struck %(count)d open box.", "Closing the card struck %(count)d open boxes.", boxes
        )
        return Reason(words % {"count": boxes})
    if decision.rounded_loss < TOO_CLOSE:
        return Reason(_("The two moves are all but equal."))
    assert not isinstance(decision.best, Close)
    comparison = compare(decision.card, decision.move, decision.best)
    parts = named_parts(comparison)
    if isinstance(decision.move, Score) and not comparison.both_score and not comparison.played.points:
        words = _("There was no need to strike “%(box)s” with rolls left.") % {"box": BOX_NAMES[decision.move.box]}
        return Reason(words, _bars_of_this_round(comparison))
    # Against a move that stops, any keep has the better odds of a box, so they explain only a gain in this round.
    odds_explain_it = not isinstance(decision.move, Score) or parts.points == max(parts)
    if odds_explain_it and (chances := comparison.better_chances()):
        return _for_a_box(chances, has_jokers=bool(decision.card.rules.jokers))
    reasons = zip(parts, (_for_points, _for_the_bonus, _for_a_joker, _for_later), strict=True)
    return max(reasons, key=lambda each: each[0])[1](comparison)


def _for_a_box(chances: Chances, has_jokers: bool) -> Reason:
    box = {"box": BOX_NAMES[chances.box]}
    if chances.with_joker:
        title = _("Chance of “%(box)s”, with a joker")
    else:
        title = _("Chance of “%(box)s”, without a joker") if has_jokers else _("Chance of “%(box)s”")
    bars = bars_of_chances(title % box, chances.played, chances.best)
    return Reason(_("The best move gets “%(box)s” more often.") % box, bars)


def _for_points(comparison: Comparison) -> Reason:
    if _has_a_cost(comparison.parts.points, comparison):
        return Reason(_("The best move scores more now, at some cost later."), _bars_of_this_round(comparison))
    return Reason(_("The best move scores more in this round."), _bars_of_this_round(comparison))


def _bars_of_this_round(comparison: Comparison) -> Bars | None:
    title = _("Points in this round") if comparison.both_score else _("Points in this round, on average")
    played, best = comparison.played.points, comparison.best.points
    return bars_of_points(title, played, best) if best - played >= TOO_CLOSE else None


def _for_the_bonus(comparison: Comparison) -> Reason:
    played, best = max(0.0, comparison.played.bonus), comparison.best.bonus
    bars = bars_of_points(_("Points to expect from the bonus"), played, best)
    if _has_a_cost(comparison.parts.bonus, comparison):
        return Reason(_("The best move does more for the bonus, at some cost elsewhere."), bars)
    return Reason(_("The best move does more for the bonus."), bars)


def _has_a_cost(gain: float, comparison: Comparison) -> bool:
    """Whether the bars differ by visibly more than the points lost, which the sentence then has to account for."""
    return gain - comparison.lost >= 2


def _for_a_joker(comparison: Comparison) -> Reason:
    played, best = comparison.played, comparison.best
    if comparison.both_score:
        bars = bars_of_points(_("What the joker is worth: spent now, or saved"), *_worth_of_a_joker(comparison))
    else:
        bars = bars_of_chances(
            _("Chance of saving the joker"), *(_rounded(1 - it.joker_chance) for it in (played, best))
        )
    return Reason(_("The joker is worth more later."), bars)


def _worth_of_a_joker(comparison: Comparison) -> tuple[float, float]:
    """Whatever spending the joker gains over the best move is its cost, less the points that the move loses."""
    saved = comparison.played.joker_cost
    return max(0.0, saved - comparison.lost), saved


def _for_later(comparison: Comparison) -> Reason:
    played, best = comparison.played, comparison.best
    if isinstance(played.move, Score) and isinstance(best.move, Score):
        boxes = {"played": BOX_NAMES[played.move.box], "best": BOX_NAMES[best.move.box]}
        words = _("It is better to leave “%(played)s” open than “%(best)s”.") % boxes
        left_by_played, left_by_best = _worth_of_each(comparison.card, best.move.box, played.move.box)
        if left_by_best - left_by_played < TOO_CLOSE:  # The gain is then in the bonus or the jokers as well.
            return Reason(words)
        return Reason(words, bars_of_points(_("Points to expect from the box left open"), left_by_played, left_by_best))
    words = _("The best move leaves better boxes for later.")
    # The box that the played move uses up more often is the one that is worth saving.
    box = max(comparison.card.open_boxes, key=lambda box: played.uses(box) - best.uses(box))
    if played.uses(box) - best.uses(box) < _LEAST_GAP:
        return Reason(words)
    return Reason(words, _bars_of_saving(box, comparison))


def _worth_of_each(card: Card, one: Box, other: Box) -> tuple[float, float]:
    """What each of two boxes adds to the rest of the card if it alone stays open, leaving the bonus aside."""
    to_come = solution.values()[:, 0, card.jokers_left]
    one_bit, other_bit = (1 << BOXES.index(box) for box in (one, other))
    both = used_by(card) | one_bit | other_bit
    return float(to_come[both - one_bit] - to_come[both]), float(to_come[both - other_bit] - to_come[both])


def _bars_of_saving(box: Box, comparison: Comparison) -> Bars:
    title = _("How often “%(box)s” stays open") % {"box": BOX_NAMES[box]}
    return bars_of_chances(title, *(_rounded(1 - each.uses(box)) for each in (comparison.played, comparison.best)))


def _rounded(chance: float) -> float:
    """A sum of odds can miss 0 or 1 by a rounding error, which would be shown as a long row of decimals."""
    return abs(round(chance, 6))
