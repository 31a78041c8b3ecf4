"""One seat's fragments outside the card: its header, and its dice as other people see them.

The fragments are small, so that nearly all of them are found in the cache.
"""

from collections.abc import Hashable
from contextlib import nullcontext

from django.utils import translation
from django.utils.html import escape
from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import Fragments, fragment
from duels.presenters.dice import dice_row
from duels.presenters.names import fragment_naming
from duels.rules.card import ROUNDS
from duels.selectors.viewing import DuelView, SeatView


def seat_header(view: DuelView, name: str, seat: SeatView, language: str) -> Fragments:
    """The player's name, progress and clock. `name` is "own" or "other"."""
    number = seat.visible.round_number
    progress = fragment(
        "duels/table/progress.html",
        language,
        seat=name,
        is_live=view.is_live and not view.hides_both_cards,
        is_taken=seat.player is not None,
        round=number,
        must_start=number == 0 and seat.deadline_ms is not None,
        jokers=0 if seat.visible.done or seat.visible.is_blind else seat.card.jokers_left,
        invited=view.seated and view.invited,
        closing=seat.closing,
        is_bot=bool(seat.player and seat.player.is_site_bot),  # Its card is always done, so the page does not say so.
    )
    clock = {"deadline": seat.deadline_ms, "started": number != 0, "is_viewer": view.seated and name == "own"}
    clock |= {"is_reserved": view.kind.is_reserved, "has_forfeits": view.kind.has_forfeits}
    player = fragment_naming(seat.player)("duels/table/seat_player.html", language, seat=name, player=seat.player)
    return {
        f"{name}_player": player,
        f"{name}_progress": progress,
        f"{name}_clock": fragment("duels/table/clock.html", language, seat=name, **clock),
    }


def watched_dice(view: DuelView, name: str, seat: SeatView, language: str) -> Fragments:
    caption, rows = _caption_and_rows(view, name, seat, language)
    throws = SafeString(f'<span id="{name}-throws" class="throws">{"".join(rows)}</span>')
    return {f"{name}_caption": caption, f"{name}_throws": throws}


def _caption_and_rows(view: DuelView, name: str, seat: SeatView, language: str) -> tuple[SafeString, list[SafeString]]:
    card, visible, player = seat.card, seat.visible, seat.player

    def caption(**values: Hashable) -> SafeString:
        # The player's name is inserted afterwards, so that all players share the cached HTML.
        html = fragment("duels/table/caption.html", language, seat=name, name="{name}" if values else "", **values)
        return SafeString(html.replace("{name}", _name_of(player, language))) if player and values else html

    if player is None or view.hides_both_cards or (view.seated and name == "own"):
        return caption(), []
    if view.seated and view.is_live and view.kind.shares_device:
        return caption(shares_device=True), []
    if visible.is_blind:
        # A spectator sees this caption at only one of the two seats.
        has_caption = view.is_live and (view.seated or name == "own")
        return caption(is_blind=True, to_opponent=view.seated) if has_caption else caption(), []
    is_ahead = view.playing and visible.hidden_from
    is_bots_last = view.seated and player.is_site_bot and len(view.own.card.rounds) == ROUNDS
    if card.rounds and (is_ahead or is_bots_last):
        played = card.rounds[-1]
        scored = {"number": len(card.rounds), "box": played.box, "points": played.points, "joker": played.joker}
        return caption(**scored), [dice_row(throw.with_kept) for throw in played.throws]
    if not view.is_live or (visible.done and not visible.hidden_from):
        return caption(), []
    if visible.hidden_from:
        return caption(hidden_from=visible.hidden_from, to_opponent=view.seated), []
    return caption(roll=len(card.throws)), [dice_row(card.throws[-1].with_kept if card.throws else ())]


def _name_of(player: Badge, language: str) -> str:
    with nullcontext() if player.username else translation.override(language):
        return f'<span translate="no">{escape(player.name)}</span>'
