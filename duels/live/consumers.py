"""The socket of a table. docs/contributing/reference.md lists its messages."""

import time

from django.utils.translation import gettext_lazy as _

from accounts.live.consumer import PageConsumer
from accounts.live.page import Message
from accounts.models import Notice
from accounts.players.blocks import blocks_of
from config.db import threads
from config.live.fragments import fragment
from config.live.relay import relay
from config.web.refusals import Refusal
from duels.kinds import DiceAccess, kind_of
from duels.live.devices import DeviceSeat
from duels.live.move_queue import QueuedMove, move_queue
from duels.live.rooms import DuelRoom
from duels.models import Duel
from duels.notices import ShownAtTheTable
from duels.presenters.labels import REACTIONS
from duels.presenters.table import NOT_PLAYING, table, turn
from duels.rules.errors import MalformedMove
from duels.rules.moves import Move, parse_move
from duels.selectors.viewing import DuelView, dice_access_of, view_after_moves, view_of
from duels.services import refusals
from duels.services.events import Reacted

CLOSE_NOT_FOUND = 4404
SECONDS_BETWEEN_REACTIONS = 2


def read_move(text: str) -> Move:
    try:
        return parse_move(text)
    except MalformedMove:
        raise Refusal("malformed_move", _("That is not a move.")) from None


class TableConsumer(PageConsumer):
    room: DuelRoom
    seats_visitors = True

    def __init__(self) -> None:
        super().__init__()
        self._next_reaction_at = 0.0
        self._view: DuelView | None = None  # what the page shows
        self._stage = 0  # the room's `stage` when that view was made
        self._turn: Message | None = None
        self._access_by_status: dict[str, DiceAccess] = {}
        self._device_seat: DeviceSeat | None = None

    @property
    def viewer_id(self) -> int | None:
        """Whose seat the page has, if it has one. On a shared device that is never the player who is logged in."""
        return self._device_seat.player_id if self._device_seat else self.player_id

    async def enter(self) -> None:
        self.room = self.join(DuelRoom, self.scope["url_route"]["kwargs"]["duel_id"])
        await relay.wait_for_subscriptions()
        try:
            await self.room.reload()
        except Duel.DoesNotExist:
            await self.close(CLOSE_NOT_FOUND)
        else:
            await self.update()
            await self.show_spectators()

    def already_shows(self, notice: Notice) -> bool:
        return notice.duel_id == self.room.key and isinstance(notice.definition, ShownAtTheTable)

    def notice_lookups(self) -> dict[str, object]:
        return {"duel_id": self.room.key}

    async def come_into_view(self) -> None:
        if self._access_by_status:
            self._access_by_status.clear()
            await self.update()

    async def handle(self, message: Message) -> None:
        match message:
            case {"type": "move", "move": str(text), "seen": int(seen)}:
                await self._move(text, seen)
            case {"type": "react", "reaction": str(reaction)} if reaction in REACTIONS:
                await self._react(reaction)
            case _:
                await super().handle(message)

    async def _move(self, text: str, seen: int) -> None:
        move = read_move(text)
        if (viewer_id := self.viewer_id) is None:
            raise refusals.not_seated()
        if self._view and self._view.own_moves is not None and seen < self._view.own_moves:
            # A repeated move is answered without a query. Otherwise resent moves would swamp a server that is slow.
            await self.update(repeat_turn=True)
            return
        if self._device_seat:
            self._device_seat.last_move_sent = seen + 1
        try:
            await move_queue.play(QueuedMove(self.room, viewer_id, move, seen))
        except Duel.DoesNotExist:  # A duel without a clock can be deleted while it is still in play.
            await self.close(CLOSE_NOT_FOUND)
        except refusals.Stale:
            await self.room.reload()
            await self.update(repeat_turn=True)

    async def _react(self, reaction: str) -> None:
        assert self.room.duel
        seat = self.room.duel.seat_of(self.player_id)
        if not (seat and self.player_id):
            raise refusals.not_seated()
        if time.monotonic() < self._next_reaction_at:
            raise Refusal("too_chatty", _("Wait a moment before another reaction."))
        self._next_reaction_at = time.monotonic() + SECONDS_BETWEEN_REACTIONS
        blocks = await threads.reads.run(blocks_of, [self.player_id])
        is_blocked = seat.other.player_id in blocks[self.player_id].players
        Reacted(reaction, self.player_id, is_blocked).publish(self.room.key)

    async def show_reaction(self, sender_id: int, reaction: str) -> None:
        if self.room.duel and self.room.duel.seat_of(self.player_id):
            seat = "own" if sender_id == self.player_id else "other"
            await self.send_json({"type": "reaction", "seat": seat, "reaction": reaction})

    async def show_spectators(self) -> None:
        if self._device_seat and self._device_seat.device and self.viewer_id is None:
            return  # The page is on its way to the curtain, and would count itself.
        html = fragment("duels/table/spectators.html", self.language, count=self.room.spectators)
        await self.show({"spectators": html})

    async def _dice_access(self) -> DiceAccess:
        """What the viewer may see of shared dice. Access only ever grows, so a cached value never shows too much."""
        duel = self.room.duel
        assert duel
        if not kind_of(duel).shares_dice:
            return DiceAccess.SEED
        if duel.status not in self._access_by_status:
            self._access_by_status[duel.status] = await threads.reads.run(dice_access_of, duel, self.player_id)
        return self._access_by_status[duel.status]

    async def update(self, repeat_turn: bool = False) -> None:
        """Send what has changed for this viewer. A hidden move changes nothing, so it sends nothing."""
        dice_access = await self._dice_access()
        duel = self.room.duel
        assert duel
        if not kind_of(duel).shares_device:
            await self._send_changes(duel, self.player_id, dice_access, repeat_turn)
            return
        seat = self._device_seat = self._device_seat or DeviceSeat(duel, self.scope)
        viewer_id, is_left = seat.player_id, seat.has_just_been_left(duel)
        if is_left and not seat.made_the_last_move(duel):
            viewer_id = None  # Only the page on which the card was finished shows it once more.
        await self._send_changes(duel, viewer_id, dice_access, repeat_turn)
        if is_left:
            self._view = None
            await self.send_json({"type": "seat_left"})

    async def _send_changes(
        self, duel: Duel, viewer_id: int | None, dice_access: DiceAccess, repeat_turn: bool
    ) -> None:
        device = self._device_seat.device if self._device_seat else None
        if duel.seat_of(viewer_id):
            since = self._view
            if since and (self._stage, since.dice_access) == (self.room.stage, dice_access):
                view = view_after_moves(since, duel, viewer_id)
            else:
                view = view_of(duel, viewer_id, dice_access, device)
            if view is since and not repeat_turn:
                return
            current = self._turn if self._turn and since and since.own is view.own else turn(view)
            fragments = table(view, self.language, since)
            self._view, self._stage = view, self.room.stage
        else:
            current, fragments, self._view = NOT_PLAYING, self.room.for_spectators(self.language, dice_access), None
        if repeat_turn or current != self._turn or (device and self._view):  # `show` would cache the typed names.
            self._turn = current
            await self.send_json({"type": "update", "html": self.unseen(fragments), "turn": current})
        else:
            await self.show(fragments)
