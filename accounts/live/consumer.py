"""The base consumer of every page's socket. It checks the login, and limits the size and rate of messages."""

import json
import logging
import time
from typing import Any, TypeVar

from channels.consumer import get_handler_name
from django import db
from django.utils.translation import gettext_lazy as _

from accounts.live.handshake import Handshake
from accounts.live.page import Message, OpenPage
from accounts.live.players import CLOSE_SESSION_ENDED, PlayerRoom
from config.db import threads
from config.db.transactions import cause_of
from config.live.hub import Room, hub
from config.live.relay import relay
from config.live.traffic import MessageLimit, traffic
from config.web.refusals import Refusal

logger = logging.getLogger(__name__)

R = TypeVar("R", bound=Room[Any])

MAX_MESSAGE_LENGTH = 1024
_LARGEST_ID = 2**63 - 1
CLOSE_TOO_FAST = 4429
CLOSE_TOO_MANY = 4430
CLOSE_TRY_LATER = 4503


def malformed() -> Refusal:
    return Refusal("malformed", _("The server did not understand that message."))


class PageConsumer(OpenPage):
    """Subclasses override `enter` and `handle`. Events come through the hub, and not through a channel layer."""

    seats_visitors = False  # If true, `player_id` may be a visitor's. Visitors are never online and get no notices.

    def __init__(self) -> None:
        super().__init__()
        self._rooms: list[Room[Any]] = []
        self._player_room: PlayerRoom | None = None
        self._address: str | None = None  # set once the socket counts against this address's limit
        self._allowance = MessageLimit()

    async def enter(self) -> None:
        """Joins the page's rooms and then sends its state. In that order, no change in between is missed."""

    async def handle(self, message: Message) -> None:
        raise malformed()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Replaces Channels' loop, which creates a task and uses its database thread for every message."""
        self.scope, self.base_send = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        finally:
            for room in self._rooms:
                hub.leave(room, self)
            if self._address:
                traffic.release(self._address, self.player_id)

    async def connect(self) -> None:
        handshake = Handshake(self.scope)
        if not handshake.is_from_our_page:
            await self.close()
            return
        self.language, self.is_in_view = handshake.language, not handshake.is_hidden
        await self.accept()
        try:
            await self._admit(handshake)
        except db.Error:
            await self.close(CLOSE_TRY_LATER)

    async def _admit(self, handshake: Handshake) -> None:
        if handshake.session_key:
            self.login = await threads.reads.run(handshake.log_in)
            self.player_id = self.login.player_id if self.login else None
        if handshake.page_was_for not in (None, str(self.player_id)):  # The session ended while it was offline.
            await self.close(CLOSE_SESSION_ENDED)
            return
        if self.seats_visitors and handshake.session_key and not self.login:
            self.player_id = await threads.reads.run(handshake.visitor_id)
        if not traffic.admit(handshake.address, self.player_id):
            await self.refuse(Refusal("too_many_sockets", _("Too many pages of Duelo are open. Close some.")))
            await self.close(CLOSE_TOO_MANY)
        else:
            self._address = handshake.address
            await self.enter()
            if self.login:
                self._player_room = self.join(PlayerRoom, self.player_id)
                await relay.wait_for_subscriptions()
                await self._player_room.welcome(self)

    def join(self, room_type: type[R], key: object = "") -> R:
        room = hub.join(room_type, str(key), self)
        self._rooms.append(room)
        return room

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._is_closed:
            return
        if not self._allowance.spend():
            await self.refuse(Refusal("too_fast", _("Too many messages at once. Reconnecting…")))
            await self.close(CLOSE_TOO_FAST)
            return
        started = time.monotonic()
        try:
            message = _parse(text_data)
            if message["type"] == "view":
                await self._handle_view(message.get("hidden"))
            elif message["type"] == "shown":
                self._handle_shown(message.get("notices"))
            elif message["type"] == "read":
                await self._handle_read(message.get("up_to"))
            elif message["type"] == "ping":
                await self.send_json({"type": "pong", "now": int(time.time() * 1000)})
            else:
                await self.handle(message)
        except Refusal as refusal:
            await self.refuse(refusal)
        except db.Error as error:
            logger.warning("A message could not be handled: %s", cause_of(error))
            await self.refuse(Refusal("unavailable", _("The server cannot save right now. Trying again…")))
        traffic.messages += 1
        traffic.seconds_handling += time.monotonic() - started

    async def _handle_view(self, is_hidden: object) -> None:
        if not isinstance(is_hidden, bool):
            raise malformed()
        was_in_view, self.is_in_view = self.is_in_view, not is_hidden
        if self.is_in_view and not was_in_view:
            await self.come_into_view()
            if self._player_room:
                await self._player_room.welcome(self)
        elif is_hidden and self.unconfirmed and self._player_room:
            self.unconfirmed.clear()  # The page is asked again when it comes back into view.
            await self._player_room.show_count(self)

    def _handle_shown(self, notice_ids: object) -> None:
        """Handles the page's answer to "confirm". Notices that this socket was not asked about are ignored."""
        if not (isinstance(notice_ids, list) and all(map(_is_an_id, notice_ids))):
            raise malformed()
        notices = [self.unconfirmed.pop(each) for each in notice_ids if each in self.unconfirmed]
        if notices and self._player_room:
            hub.spawn(self._player_room.record_shown(self, notices))  # The player's next move must not wait for it.

    async def _handle_read(self, up_to: Any) -> None:
        """Handles the page's report that it shows the inbox, with the notices up to the id `up_to`."""
        if not _is_an_id(up_to):
            raise malformed()
        if self._player_room and self.is_in_view:
            await self._player_room.record_read(up_to)


def _is_an_id(value: object) -> bool:
    return type(value) is int and 0 < value <= _LARGEST_ID


def _parse(text: str | None) -> Message:
    if text is None:
        raise malformed()
    if len(text) > MAX_MESSAGE_LENGTH:
        raise Refusal("too_large", _("That message is too long."))
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        raise malformed() from None
    if not (isinstance(message, dict) and isinstance(message.get("type"), str)):
        raise malformed()
    return message
