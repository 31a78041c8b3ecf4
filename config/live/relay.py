"""Carries events between the site's processes, through the channel layer.

Each process has one channel and each room has one group, so a process gets only the events of its open rooms. No move
waits for the relay. While Redis is down, events are dropped and rooms catch up from the database.
"""

import asyncio
import logging
import os
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from config.live.batches import Batch
from config.live.hub import Fields, hub
from config.live.presence import ProcessReport, presence

logger = logging.getLogger(__name__)

GROUP = "events"  # Every process joins this group, to get the others' presence reports.
SECONDS_TO_ANSWER = 2
SECONDS_BETWEEN_SENDS = 0.5  # This throttles rooms without a key, such as the lobby, which most processes have.
_SECONDS_TO_SUBSCRIBE = 0.2


class _Outbox:
    """Collects the events that arrive while it is sending or pausing, and sends one message for each room."""

    def __init__(self, send: Callable[[dict[str, list[Fields]]], Awaitable[None]], pause: float = 0) -> None:
        self._send, self._sending = send, Batch(self._flush, pause)
        self._by_room: dict[str, list[Fields]] = {}

    def add(self, room: str, event: Fields) -> None:
        self._by_room.setdefault(room, []).append(event)
        self._sending.schedule()

    async def _flush(self) -> None:
        by_room, self._by_room = self._by_room, {}
        await self._send(by_room)


class Relay:
    def __init__(self) -> None:
        self.name = ""
        self._channel: str | None = None
        self._listener: asyncio.Task[None] | None = None
        self._immediate, self._throttled = _Outbox(self._send), _Outbox(self._send, SECONDS_BETWEEN_SENDS)
        self._changed_rooms: set[str] = set()
        self._subscribing = Batch(self._update_subscriptions)
        self._is_subscribed = asyncio.Event()
        self._is_subscribed.set()
        self._failing = False
        self._echoes: dict[str, asyncio.Event] = {}

    @property
    def _layer(self) -> Any:
        return get_channel_layer()

    def forward(self, room: str, event: Fields) -> None:
        if self._channel and settings.REDIS_URL:  # Without Redis there are no other processes.
            (self._throttled if room.endswith(".") else self._immediate).add(room, event)

    def room_changed(self, room: str) -> None:
        """Subscribes to a room that has opened in this process, or unsubscribes from one that has closed."""
        if self._channel and settings.REDIS_URL:
            self._changed_rooms.add(room)
            self._is_subscribed.clear()
            self._subscribing.schedule()

    async def wait_for_subscriptions(self) -> None:
        """Waits briefly until every open room is subscribed. Call it before reading state, so as to miss no event."""
        if not self._is_subscribed.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_subscribed.wait(), _SECONDS_TO_SUBSCRIBE)

    async def _update_subscriptions(self) -> None:
        while self._changed_rooms and (channel := self._channel):
            room = self._changed_rooms.pop()
            try:
                await (self._layer.group_add if room in hub.rooms else self._layer.group_discard)(room, channel)
            except Exception:
                self._channel = None  # `stay_connected` will reconnect, and subscribe to every room again.
        self._is_subscribed.set()

    async def report_presence(self) -> None:
        presence.forget_departed()
        self.forward("report", presence.report()._asdict())

    async def _send(self, by_room: dict[str, list[Fields]]) -> None:
        with suppress(Exception):  # `stay_connected` reports an outage
            for room, events in by_room.items():
                message = {"type": "events", "from": self.name, "room": room, "events": events}
                await self._layer.group_send(GROUP if room == "report" else room, message)

    async def _listen(self, channel: str) -> None:
        while True:
            message = await self._layer.receive(channel)
            if message["type"] == "echo":
                self._echoes.get(message["token"], asyncio.Event()).set()
            elif message["from"] != self.name:
                for event in message["events"]:
                    if message["room"] == "report":
                        presence.record_report(message["from"], ProcessReport(**event))
                    else:
                        hub.deliver(message["room"], event)

    async def echo(self) -> bool:
        """Whether a message to this process comes back through the channel layer."""
        token = secrets.token_hex(8)
        heard = self._echoes[token] = asyncio.Event()
        with suppress(Exception):
            async with asyncio.timeout(SECONDS_TO_ANSWER):
                if self._channel:
                    await self._layer.send(self._channel, {"type": "echo", "token": token})
                    await heard.wait()
        del self._echoes[token]
        return heard.is_set()

    async def stay_connected(self) -> None:
        self.name = self.name or f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        if await self.echo():
            return
        await self.disconnect()
        try:
            async with asyncio.timeout(SECONDS_TO_ANSWER):
                channel = await self._layer.new_channel()
                await self._layer.group_add(GROUP, channel)
        except Exception as error:
            if not self._failing:
                logger.error("Redis is out of reach, so other processes' moves come a few seconds late: %r", error)
            self._failing = True
        else:
            if self._failing:
                logger.warning("Redis is back")
            self._channel, self._failing = channel, False
            self._listener = hub.spawn(self._listen(channel))
            for room in hub.rooms:
                self.room_changed(room)

    async def disconnect(self) -> None:
        self._channel = None
        with suppress(Exception):
            async with asyncio.timeout(SECONDS_TO_ANSWER):
                await self._layer.flush()
        if self._listener:
            self._listener.cancel()


relay = Relay()
