"""The whole table: both seats, what to do next, and the result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import Fragments, fragment
from duels.models import Status
from duels.presenters.card import column, headings
from duels.presenters.labels import REACTIONS
from duels.presenters.names import fragment_naming
from duels.presenters.seat import seat_header, watched_dice
from duels.rules.card import Card
from duels.rules.lead import lead_of
from duels.rules.scoring import BOXES, Box
from duels.selectors.viewing import DuelView, SeatView

NOT_PLAYING = {"playing": False}
_POINTS_PER_STEP = 3  # The bar that shows the lead has 20 steps on each side of its middle.


class ResultLine(NamedTuple):
    """A player's line in the result."""

    player: Badge | None
    total: int
    closed: bool
    outcome: str
    strength: int | None
    change: int | None
    closing: str


def table(view: DuelView, language: str, since: DuelView | None = None) -> Fragments:
    """Every part of the page that can change.

    `since` is a view that the page already shows. Parts that have not changed since then are left out.
    While the viewer is playing, the browser works out their offers from the dice, so a roll changes no cell.
    """
    fragments = {}
    if not (since and _shared_state(since) == _shared_state(view)):
        since, fragments = None, {"actions": _actions(view, language), "result": _result(view, language)}
        fragments |= _around_the_seats(view, language)
        fragments |= headings("own", view.own.player, language, is_viewer=view.seated)
        fragments |= headings("other", view.other.player, language)
    if not (since and _are_alike(since.own, view.own)):
        fragments["prompt"] = _prompt(view, language)
        fragments |= _seat(view, "own", view.own, language, since.own if since else None)
    if not (since and _are_alike(since.other, view.other)):
        fragments |= _seat(view, "other", view.other, language, since.other if since else None)
    if not (since and _rounds_scored(since) == _rounds_scored(view)):
        fragments["lead"] = _lead(view, language)
        fragments["chance"] = _chance(view, language)
    return fragments


def table_for_page_load(view: DuelView, language: str) -> Fragments:
    """The table with the player's own offers filled in, so that they show before the page's scripts have run."""
    fragments = table(view, language)
    if view.playing:
        fragments |= column("own", view.own.visible, language, dice=view.own.card.dice, playable=True)
    return fragments


def _rounds_scored(view: DuelView) -> tuple[object, ...]:
    own, other = view.own.card, view.other.card
    return len(own.rounds), own.closed, len(other.rounds), other.closed


def _shared_state(view: DuelView) -> tuple[object, ...]:
    """The state that affects more than one seat. When it changes, the whole table is rendered again."""
    people = view.own.player, view.other.player
    stage = view.status, view.invited, view.annulled, view.playing, view.own.card.started
    return stage, view.terms, view.dice_access, people


def _are_alike(one: SeatView, other: SeatView) -> bool:
    return one is other or one == other


def _seat(view: DuelView, name: str, seat: SeatView, language: str, since: SeatView | None) -> Fragments:
    # A player's own offers come from the browser, and the opponent's would only distract them.
    shows_offers = view.is_live and not view.playing
    is_mine = view.playing and name == "own"
    has_only_rolled = since and _state_without_rolls(since) == _state_without_rolls(seat)
    fragments: Fragments = {}
    if shows_offers or not since or since.visible.hides_boxes != seat.visible.hides_boxes:
        fragments |= column(name, seat.visible, language, dice=seat.card.dice if shows_offers else (), playable=is_mine)
    elif not has_only_rolled:
        fragments |= column(name, seat.visible, language, playable=is_mine, boxes=_changed_boxes(since.card, seat.card))
    if not has_only_rolled:
        fragments |= seat_header(view, name, seat, language)
    return fragments if is_mine and since else fragments | watched_dice(view, name, seat, language)


def _changed_boxes(before: Card, now: Card) -> Sequence[Box]:
    """Usually these are the newly scored boxes. After a take-back in practice or a closed card, it may be any."""
    kept = len(before.rounds)
    has_grown = now.rounds[:kept] == before.rounds and now.closed == before.closed
    return [played.box for played in now.rounds[kept:]] if has_grown else BOXES


def _state_without_rolls(seat: SeatView) -> tuple[object, ...]:
    """The state of a seat that a roll does not change."""
    visible, card = seat.visible, seat.card
    return (
        card.rounds,
        card.closed,
        visible.round_number,
        visible.hidden_from,
        visible.is_blind,
        seat.deadline_ms,
        seat.closing,
    )


def turn(view: DuelView) -> dict[str, Any]:
    """What the browser needs to let the viewer handle their own dice."""
    return turn_at(view.own.card, view.own_moves or 0, view.own_last_move) if view.playing else NOT_PLAYING


def turn_at(card: Card, moves: int, last_move: str = "") -> dict[str, Any]:
    return {
        "playing": True,
        "moves": moves,
        "last": last_move,
        "dice": card.dice,
        "kept": card.throws[-1].kept if card.throws else (),
        "rollsLeft": card.rolls_left,
        "jokersLeft": card.jokers_left,
    }


def _lead(view: DuelView, language: str) -> SafeString:
    template = "duels/table/lead.html"
    rounds, points = lead_of(view.own.card, view.other.card)
    if not (rounds and view.is_live):
        return fragment(template, language)
    share = 20 + max(-19, min(19, round(points / _POINTS_PER_STEP)))
    leader = None if view.seated else (view.own if points > 0 else view.other).player
    side = "own" if points > 0 else "other" if points else "level"
    lead = {"rounds": rounds, "points": abs(points), "side": side, "share": share}
    return fragment(template, language, leader=leader, is_solo=view.kind.is_solo, **lead)


def _chance(view: DuelView, language: str) -> SafeString:
    """Only a place for the chance to win. The page fetches the figure, so that no move waits for the solver."""
    rounds = view.rounds_with_a_chance
    return fragment("duels/table/chance.html", language, **({"duel_id": view.id, "rounds": rounds} if rounds else {}))


def _prompt(view: DuelView, language: str) -> SafeString:
    # While a card is in play its prompt gets none of these values, so that all tables share the cached HTML.
    about = {"duel_id": view.id, "terms": view.terms, "closing": view.own.closing, "kind": view.kind}
    step = _next_step(view)
    if step == "start_untimed":
        return fragment_naming(view.own.player)("duels/table/prompt.html", language, step=step, player=view.own.player)
    if step == "seat_free":
        about["host"] = view.own.player
    return fragment("duels/table/prompt.html", language, step=step, **({} if view.playing else about))


def _around_the_seats(view: DuelView, language: str) -> Fragments:
    """The duel's terms, the buttons for finding an opponent, and the reactions."""
    is_waiting = view.seated and view.status == Status.WAITING
    reactions = tuple(REACTIONS) if _may_react(view) else ()
    return {
        "terms": fragment("duels/table/terms.html", language, terms=view.terms, kind=view.kind),
        "waiting": fragment("duels/table/waiting.html", language, is_waiting=is_waiting, bot_may_sit=view.bot_may_sit),
        "reactions": fragment("duels/table/reactions.html", language, reactions=reactions),
    }


def _may_react(view: DuelView) -> bool:
    opponent = view.other.player
    is_there = bool(opponent and opponent.username and not opponent.is_bot)
    return view.seated and is_there and view.status in (Status.PLAYING, Status.FINISHED)


def _next_step(view: DuelView) -> str:
    card = view.own.card
    if not view.is_live:
        return "gone" if view.status == Status.GONE else ""
    if view.hides_both_cards:
        return "sealed"
    if not view.seated:
        return "seat_free" if view.status == Status.WAITING else ""
    if view.kind.shares_device and (card.done or not card.started):
        return "hide_card" if card.done else "start_untimed"
    if card.done:
        return "await_opponent" if view.status == Status.WAITING else "watch"
    if not card.started and (view.kind.is_solo or view.kind.is_practice):
        return "start_practice" if view.kind.is_practice else "start_solo"
    if not card.started and view.kind.has_forfeits:
        return "start_or_forfeit"
    if not card.started:
        return "start_alone" if view.status == Status.WAITING else "start"
    if not card.throws:
        return "roll"
    return "keep" if card.rolls_left else "score"


def _actions(view: DuelView, language: str) -> SafeString:
    is_remote = not view.kind.shares_device  # On one device there is nobody to be told of, or to report.
    has_a_site_bot = bool(view.other.player and view.other.player.is_site_bot)
    return fragment(
        "duels/table/actions.html",
        language,
        duel_id=view.id,
        terms=view.terms,
        kind=view.kind,
        status=view.status,
        seated=view.seated,
        playing=view.playing,
        against_bot=has_a_site_bot and (view.seated or not view.kind.is_solo),
        may_react=_may_react(view),
        may_be_told=is_remote and view.seated and view.is_live and not has_a_site_bot,
        may_report=is_remote and bool(view.other.player) and view.status != Status.GONE,
        started=view.playing and view.own.card.started,
    )


def _result(view: DuelView, language: str) -> SafeString:
    if view.own.result is None:
        return fragment("duels/table/result.html", language)
    hides_par = view.kind.is_solo and not view.has_replay  # The par would reveal something about the dice.
    lines = tuple(
        ResultLine(seat.player, end.total, seat.card.closed, end.outcome, end.strength_after, end.change, seat.closing)
        for seat in ([view.own] if hides_par else [view.own, view.other])
        if (end := seat.result)
    )
    return fragment_naming(view.own.player)(
        view.kind.result_template,
        language,
        duel_id=view.id,
        seated=view.seated,
        annulled=view.annulled,
        called_off=view.called_off,
        never_rolled=view.never_rolled,
        outcome="sealed" if hides_par and view.status == Status.FINISHED else lines[0].outcome,
        winner=next((line.player for line in lines if line.outcome == "win"), None),
        result_lines=lines,
        kind=view.kind,
        has_replay=view.has_replay,
        seed=view.seed,
        commitment=view.commitment,
    )
