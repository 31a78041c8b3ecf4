"""A comparison in one or two plain sentences: what each move does, and what makes the difference."""

from django.utils.formats import number_format
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from duels.coach.comparison import Aim, Comparison, Line
from duels.coach.moves import compare
from duels.labels import BOX_NAMES
from duels.rules.dice import DICE
from duels.rules.moves import Close, Roll, Score
from duels.rules.scoring import BONUS, Box
from duels.solver.review import Decision

_TOO_CLOSE = 0.1  # points, which one decimal could not show
_WORTH_NAMING = 0.25  # of the points lost, or of the weightiest aim
_LEAST_GAP = 0.025  # between two chances of an aim
_LONG_SHOT = 0.08
# Above this, a box is worth more than a player expects to score in it.
_USUAL = {Box.ONES: 4, Box.TWOS: 8, Box.THREES: 12, Box.FOURS: 16, Box.FIVES: 20, Box.SIXES: 24, Box.CHANCE: 26}


def why(decision: Decision) -> str:
    """For a mistake in a review."""
    if isinstance(decision.move, Close):
        count, worth = len(decision.card.open_boxes), _decimal(decision.lost)
        return ngettext(
            "Closing the card struck %(count)d open box, which was worth %(worth)s points.",
            "Closing the card struck %(count)d open boxes, which were worth %(worth)s points.",
            count,
        ) % {"count": count, "worth": worth}
    assert not isinstance(decision.best, Close)
    return explain(compare(decision.card, decision.move, decision.best))


def explain(comparison: Comparison) -> str:
    if comparison.lost < _TOO_CLOSE:
        return _("The two moves are all but equal.")
    played, best = comparison.played, comparison.best
    if isinstance(played.move, Roll) or isinstance(best.move, Roll):
        sentences = _with_a_keep(comparison)
    elif played.joker_chance != best.joker_chance:
        sentences = [_joker(comparison), _bonus_alone(comparison)]
    else:
        boxes = _box(comparison, played, played.move), _box(comparison, best, best.move)
        sentences = ["; ".join(boxes) + ".", _bonus_alone(comparison)]
    return " ".join(capfirst(sentence) for sentence in sentences if sentence)


def _with_a_keep(comparison: Comparison) -> list[str]:
    played, best = comparison.played, comparison.best
    mine, better = _clause(comparison, played), _clause(comparison, best)
    difference = _difference(comparison, _("the best move") if better else _keeping(best))
    if mine or isinstance(best.move, Score):
        return ["; ".join(filter(None, [mine, better])) + ".", difference]
    compared = _("compared with %(played)s, %(best)s") % {"played": _keeping(played), "best": better or difference}
    return [f"{compared}.", difference] if better else [compared]


def _clause(comparison: Comparison, line: Line) -> str:
    if isinstance(line.move, Score):
        return _box(comparison, line, line.move)
    if not (aims := _aims(comparison, line)):
        return ""
    chances = get_text_list([_aim(aim, line, comparison.other_than(line)) for aim in aims], _("and"))
    return _("%(keeping)s plays for %(aims)s") % {"keeping": _keeping(line), "aims": chances}


def _keeping(line: Line) -> str:
    assert isinstance(line.move, Roll)
    faces = " ".join(map(str, line.move.keep))
    return _("keeping %(faces)s") % {"faces": faces} if faces else _("rolling all five")


def _aims(comparison: Comparison, line: Line) -> list[Aim]:
    other = comparison.other_than(line)
    weighed = [
        each for each in comparison.aims_of(line) if line.chance_of(each[0]) - other.chance_of(each[0]) >= _LEAST_GAP
    ]
    return [
        aim
        for place, (aim, weight) in enumerate(weighed[:2])
        if not place or (weight >= _WORTH_NAMING * weighed[0][1] and line.chance_of(aim) >= _LONG_SHOT)
    ]


def _aim(aim: Aim, line: Line, other: Line) -> str:
    names = {3: _("three or more %(box)s"), 4: _("four or more %(box)s"), DICE: _("five %(box)s")}
    name = names.get(aim.dice, _("“%(box)s”")) % {"box": BOX_NAMES[aim.box]}
    chance = _percent(line.chance_of(aim))
    if line.needs_a_joker_for(aim):
        chance = _("with jokers, %(chance)s") % {"chance": chance}
    figures = {"aim": name, "chance": chance, "other": _percent(other.chance_of(aim))}
    if other.chance_of(aim) < 0.005:
        return _("%(aim)s (%(chance)s)") % figures
    return _("%(aim)s (%(chance)s against %(other)s)") % figures


def _box(comparison: Comparison, line: Line, move: Score) -> str:
    worth = round(comparison.worth_open(move, jokers_spent=bool(move.joker)), 1)
    if len(comparison.card.open_boxes) == 1 or worth <= 0:
        words = _("“%(box)s” scores %(points)d as it stands")
    elif not line.points:
        words = _("striking “%(box)s” gives up the %(worth)s points that it is worth left open")
    elif worth == line.points:
        words = _("%(points)d in “%(box)s” is just what it is worth left open")
    elif line.points < worth:
        words = _("%(points)d in “%(box)s” is %(gap)s under the %(worth)s that it is worth left open")
    else:
        words = _("%(points)d in “%(box)s” is %(gap)s over the %(worth)s that it is worth left open")
    figures = {"points": line.points, "worth": _decimal(worth), "gap": _decimal(abs(worth - line.points))}
    clause = words % {"box": BOX_NAMES[move.box], **figures}
    is_a_refuge = len(comparison.card.open_boxes) > 1 and worth > _USUAL.get(move.box, worth)
    return _("%(box)s, also as room for a bad roll") % {"box": clause} if is_a_refuge else clause


def _joker(comparison: Comparison) -> str:
    turned = comparison.played if comparison.played.joker_chance else comparison.best
    plain = comparison.other_than(turned)
    assert isinstance(turned.move, Score)
    assert isinstance(plain.move, Score)
    gain = turned.points - plain.points
    if turned.move.box is plain.move.box and gain <= 0:
        gained = _("the joker does not help in “%(box)s”")
    elif turned.move.box is plain.move.box:
        gained = ngettext(
            "the joker adds %(gain)d point in “%(box)s”", "the joker adds %(gain)d points in “%(box)s”", round(gain)
        )
    else:
        gain -= comparison.worth_open(turned.move) - comparison.worth_open(plain.move)
        gained = _("the joker makes %(points)d in “%(box)s” instead of %(plain)d in “%(other)s”") + ", "
        if round(gain, 1) > 0:
            gained += _("a gain of %(net)s given what each box is worth left open")
        else:
            gained += _("no gain given what each box is worth left open")
    if len(comparison.card.open_boxes) == 1:
        later = _("there is no later round to save it for")
    else:
        later = _("saved for later, the joker is worth %(worth)s points") % {"worth": _decimal(turned.joker_cost)}
    figures = {"gain": gain, "net": _decimal(gain), "points": turned.points, "plain": plain.points}
    boxes = {"box": BOX_NAMES[turned.move.box], "other": BOX_NAMES[plain.move.box]}
    return f"{gained % (figures | boxes)}; {later}."


def _bonus_alone(comparison: Comparison) -> str:
    """After two boxes, whose figures leave nothing else to account for."""
    gain = comparison.parts.bonus
    if _matters(comparison, gain) or gain > comparison.lost:
        words = _("But the best move %(reasons)s.") if gain > comparison.lost else _("The best move also %(reasons)s.")
        return words % {"reasons": _bonus(comparison)}
    if _matters(comparison, -gain) and -gain >= 0.05 * BONUS:
        return _("That outweighs a better chance of the bonus (%(played)s against %(best)s).") % _bonus_chances(
            comparison
        )
    return ""


def _difference(comparison: Comparison, subject: str) -> str:
    played, best, parts = comparison.played, comparison.best, comparison.parts
    points = {"played": _mean(played), "best": _mean(best)}
    jokers = {"played": _percent(played.joker_chance), "best": _percent(best.joker_chance)}
    is_a_sacrifice = -parts.points > comparison.lost
    # More points, in boxes that were worth as much more, account for nothing.
    net = parts.points + parts.boxes
    reasons = [
        (min(parts.points, net), _("scores more this round on average (%(best)s against %(played)s)") % points),
        (parts.bonus, _bonus(comparison)),
        (
            parts.boxes if is_a_sacrifice else min(parts.boxes, net),
            _("leaves boxes open that are worth %(more)s points more") % {"more": _decimal(parts.boxes)},
        ),
    ]
    if played.joker_chance > best.joker_chance:
        reasons.append((parts.jokers, _("spends a joker less often (%(best)s against %(played)s)") % jokers))
    elif parts.jokers > 0:
        reasons.append(
            (parts.jokers, _("keeps jokers that are worth %(more)s points more") % {"more": _decimal(parts.jokers)})
        )
    (_gain, first), *others = sorted(reasons, reverse=True)
    mattering = [words for gain, words in others if _matters(comparison, gain)]
    mattering.sort(key=lambda words: words != _bonus(comparison))  # There is room for one, and this is the plainest.
    named = get_text_list([first, *mattering[:1]], _("and"))
    if is_a_sacrifice:
        words = _("%(move)s scores less this round (%(best)s against %(played)s), but %(reasons)s.")
        return words % {"move": subject, "reasons": named, **points}
    return f"{subject} {named}."


def _matters(comparison: Comparison, gain: float) -> bool:
    return gain >= max(_WORTH_NAMING * comparison.lost, 0.01 * BONUS)


def _bonus(comparison: Comparison) -> str:
    return _("raises the chance of the 35-point bonus from %(played)s to %(best)s") % _bonus_chances(comparison)


def _bonus_chances(comparison: Comparison) -> dict[str, str]:
    chances = {"played": comparison.played.bonus_chance, "best": comparison.best.bonus_chance}
    look_alike = len(set(map(_percent, chances.values()))) == 1
    return {name: _percent(chance, decimals=look_alike) for name, chance in chances.items()}


def _mean(line: Line) -> str:
    return str(round(line.points)) if isinstance(line.move, Score) else _decimal(line.points)


def _decimal(number: float) -> str:
    return number_format(f"{number:.1f}")


def _percent(chance: float, decimals: int = 0) -> str:
    return number_format(f"{100 * chance:.{decimals:d}f}") + "%"
