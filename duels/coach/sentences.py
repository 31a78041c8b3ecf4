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
from duels.rules.scoring import BONUS, BOXES
from duels.solver.review import Decision

_TOO_CLOSE = 0.1  # points, which one decimal could not show
_WORTH_NAMING = 0.25  # of the points lost, or of the weightiest aim
_LEAST_GAP = 0.025  # between two chances of an aim
_LONG_SHOT = 0.08
# A worth above these is mostly that of having a round more, and would read as an error.
_USUAL = dict(zip(BOXES, (4, 8, 12, 16, 20, 24, 26, 26, 25, 30, 40, 50, 26), strict=True))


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
    else:
        by_a_joker = played.joker_chance != best.joker_chance
        sentences = _with_the_bonus(comparison, _joker(comparison) if by_a_joker else _two_boxes(comparison))
    return " ".join(capfirst(sentence) for sentence in sentences)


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
    return _("%(keeping)s gives better odds of %(aims)s") % {"keeping": _keeping(line), "aims": chances}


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
        if (line is comparison.best and not place)
        or (weight >= _WORTH_NAMING * weighed[0][1] and line.chance_of(aim) >= _LONG_SHOT)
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
    """Against a keep."""
    worth = round(comparison.worth_open(move, jokers_spent=bool(move.joker)), 1)
    is_telling = len(comparison.card.open_boxes) > 1 and 0 < worth <= _USUAL[move.box]
    speaks_for_the_best = line.points > worth if line is comparison.best else line.points < worth
    if not (is_telling and speaks_for_the_best):
        words = _("“%(box)s” scores %(points)d as it stands")
    elif line is comparison.best:
        words = _("%(points)d in “%(box)s” already beats the %(worth)s that it is worth left open")
    elif line.points:
        words = _("%(points)d in “%(box)s” falls short of the %(worth)s that it is worth left open")
    else:
        words = _("striking “%(box)s” gives up the %(worth)s points that it is worth left open")
    return words % {"box": BOX_NAMES[move.box], "points": line.points, "worth": _decimal(worth)}


def _two_boxes(comparison: Comparison) -> str:
    """One of them has to be filled, so only the difference in their worth counts."""
    (low, low_worth, other), (high, high_worth, box) = sorted(
        (round(line.points), comparison.worth_open(line.move, bool(line.move.joker)), line.move.box)
        for line in (comparison.played, comparison.best)
        if isinstance(line.move, Score)
    )
    now, later = high - low, round(high_worth - low_worth, 1)
    if box is other:
        words = [_("another turn of the joker scores more in “%(box)s” (%(high)d against %(low)d)")]
    elif later > now:
        words = [
            _("it pays to leave “%(box)s” open: it is worth %(later)s points more later than “%(other)s”"),
            _("and scores only %(now)d more now (%(high)d against %(low)d)") if now else _("and scores the same now"),
        ]
    elif later == now:
        words = [_("“%(box)s” and “%(other)s” come to the same")]
    else:
        words = [_("it pays to fill “%(box)s”: it scores %(now)d more now than “%(other)s” (%(high)d against %(low)d)")]
        if later > 0:
            words.append(_("and is worth only %(later)s more left open"))
        elif later < 0:
            words.append(_("and is worth %(later)s less left open"))
    figures = {"high": high, "low": low, "now": now, "later": _decimal(abs(later))}
    return ", ".join(words) % {"box": BOX_NAMES[box], "other": BOX_NAMES[other], **figures}


def _joker(comparison: Comparison) -> str:
    turned = comparison.played if comparison.played.joker_chance else comparison.best
    plain = comparison.other_than(turned)
    assert isinstance(turned.move, Score)
    assert isinstance(plain.move, Score)
    gain = turned.points - plain.points
    if turned.move.box is plain.move.box and gain <= 0:
        use = _("it does not help in “%(box)s”")
    elif turned.move.box is plain.move.box:
        use = ngettext("it adds %(gain)d point in “%(box)s”", "it adds %(gain)d points in “%(box)s”", round(gain))
    else:
        gain -= comparison.worth_open(turned.move) - comparison.worth_open(plain.move)
        use = _("it makes %(points)d in “%(box)s” instead of %(plain)d in “%(other)s”") + ", "
        if round(gain, 1) > 0:
            use += _("a gain of %(net)s counting the box left open")
        else:
            use += _("no gain counting the box left open")
    if len(comparison.card.open_boxes) == 1:
        words = _("there is no later round to save the joker for, and %(use)s")
    elif gain > turned.joker_cost:
        words = _("the joker is worth more now than saved for later (%(worth)s points): %(use)s")
    else:
        words = _("the joker is worth more saved for later (%(worth)s points) than now, when %(use)s")
    figures = {"gain": gain, "net": _decimal(gain), "points": turned.points, "plain": plain.points}
    boxes = {"box": BOX_NAMES[turned.move.box], "other": BOX_NAMES[plain.move.box]}
    return words % {"worth": _decimal(turned.joker_cost), "use": use % (figures | boxes)}


def _with_the_bonus(comparison: Comparison, rest: str) -> list[str]:
    """`rest` accounts for all but the bonus. Whichever decides comes first."""
    gain, reason = comparison.parts.bonus, {"reason": _bonus(comparison)}
    if gain > comparison.lost:
        return [_("The best move %(reason)s.") % reason, _("Bonus aside, %(rest)s.") % {"rest": rest}]
    if _matters(comparison, gain) and gain > comparison.lost / 2:
        return [_("The best move %(reason)s.") % reason, _("Besides, %(rest)s.") % {"rest": rest}]
    if _matters(comparison, gain):
        return [f"{rest}.", _("The best move also %(reason)s.") % reason]
    if _matters(comparison, -gain) and -gain >= 0.05 * BONUS:
        words = _("That outweighs a better chance of the bonus (%(played)s against %(best)s).")
        return [f"{rest}.", words % _bonus_chances(comparison)]
    return [f"{rest}."]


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
        (parts.boxes if is_a_sacrifice else min(parts.boxes, net), _boxes_left(comparison)),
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


def _boxes_left(comparison: Comparison) -> str:
    more = {"more": _decimal(comparison.parts.boxes)}
    if (box := comparison.spared_box) is None:
        return _("leaves the rest of the card %(more)s points better off") % more
    words = _("saves better boxes for later (%(more)s points, above all “%(box)s”)")
    return words % {"box": BOX_NAMES[box], **more}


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
