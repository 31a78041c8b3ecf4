"""A duel that is over, as a series of steps through both cards at once."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from config.live.fragments import Fragments, fragment, render_fragment
from duels.presenters.card import column, headings
from duels.presenters.moves import bars_of_win_chances, describe
from duels.presenters.names import fragment_naming
from duels.presenters.review import ReviewedSeat
from duels.presenters.story import ChanceChart
from duels.rules.card import ROUNDS, Card, Throw, turned
from duels.rules.visibility import in_full
from duels.selectors.viewing import DuelView, SeatView
from duels.solver.review import Decision


class Step(NamedTuple):
    round: int
    roll: int | None  # None is the scoring that ends the round


def steps_of(view: DuelView) -> Iterator[Step]:
    for number in range(1, ROUNDS + 1):
        rolls = max(len(throws_of(seat.card, number)) for seat in (view.own, view.other))
        yield from (Step(number, roll) for roll in range(1, rolls + 1))
        if rolls:
            yield Step(number, None)


def throws_of(card: Card, number: int) -> tuple[Throw, ...]:
    if number <= len(card.rounds):
        return card.rounds[number - 1].throws
    return card.throws if number == len(card.rounds) + 1 else ()


def card_at(card: Card, step: Step) -> Card:
    is_over = len(card.rounds) < step.round
    if step.roll is None:
        return card if is_over else card.after(step.round)
    throws = throws_of(card, step.round)[: step.roll]
    return Card(card.rules, card.rounds[: step.round - 1], throws) if throws else card


def scene(view: DuelView, step: Step, reviewed: Sequence[ReviewedSeat], language: str) -> Fragments:
    """The fragments that show one step. `reviewed` has the own seat first, and is empty for a void duel."""
    fragments = {"step": fragment("duels/replay/step.html", language, step=step)}
    for (name, seat), reviewed_seat in zip_longest((("own", view.own), ("other", view.other)), reviewed):
        card = card_at(seat.card, step)
        fragments |= column(name, in_full(card), language, dice=card.dice)
        fragments |= headings(name, seat.player, language, is_viewer=view.seated and name == "own")
        fragments[f"{name}_hand"] = _hand(name, seat, step, language)
        fragments[f"{name}_decision"] = _decision(name, reviewed_seat, step, language)
    return fragments


def _decision(name: str, reviewed: ReviewedSeat | None, step: Step, language: str) -> SafeString:
    """What the player did with the dice of this step."""
    template = "duels/replay/decision.html"
    decisions = reviewed.review.decisions if reviewed else ()
    decision = next((each for each in decisions if step_of(each) == step), None)
    if not (reviewed and decision):
        return fragment(template, language, seat=name)
    words = {"played": describe(decision.card, decision.move), "best": describe(decision.card, decision.best)}
    if decision.is_best:
        return fragment(template, language, seat=name, **words)
    if gamble := reviewed.gambles.get(decision.number):
        return render_fragment(template, language, seat=name, chances=bars_of_win_chances(gamble), **words)
    return render_fragment(template, language, seat=name, mistake=decision, **words)


def chance_in_round(chart: ChanceChart, number: int, language: str) -> Fragments:
    name = "" if chart.is_viewers else chart.name
    return {"chance": render_fragment("duels/replay/chance.html", language, name=name, **chart.change_in(number))}


def step_of(decision: Decision) -> Step:
    """The step that shows a decision. Closing a card between two rounds is shown with the earlier round."""
    return Step(decision.round, decision.roll) if decision.roll else Step(decision.round - 1, None)


def _hand(name: str, seat: SeatView, step: Step, language: str) -> SafeString:
    throws = throws_of(seat.card, step.round)
    shown = throws[: step.roll]
    values: dict[str, Any] = {"closed": seat.card.closed and len(seat.card.rounds) < step.round}
    if shown:
        faces, kept = shown[-1].dice, shown[-1].kept
        values["stands"] = step.roll is not None and step.roll > len(throws)
        values["rolling"] = step.roll is not None
        if step.roll is None and step.round <= len(seat.card.rounds):
            played = seat.card.rounds[step.round - 1]
            values |= {"box": str(played.box), "points": played.points, "joker": played.joker}
            if played.joker:
                values["turned"] = faces.index(played.joker.old) + 1
                faces = turned(faces, played.joker)
        values["dice"] = tuple(zip(faces, kept, strict=True))
        values["kept"] = " ".join(str(face) for face, is_kept in sorted(values["dice"]) if is_kept)
    return fragment_naming(seat.player)("duels/replay/hand.html", language, seat=name, player=seat.player, **values)


def pack(scenes: list[Fragments], steps: list[Step]) -> dict[str, Any]:
    """The replay as data for the page's script: each distinct fragment once, and the ones that each step shows."""
    numbers: dict[str, int] = {}
    shown = [[numbers.setdefault(html, len(numbers)) for html in each.values()] for each in scenes]
    rounds, rolls = zip(*steps, strict=True)
    return {"fragments": list(numbers), "scenes": shown, "rounds": rounds, "rolls": rolls}
