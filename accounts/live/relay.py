"""Carries events between the site's processes, over one channel for each process.

Nothing waits for it, and it keeps nothing: while the channel layer is down, events are dropped and rooms catch up
from the database.
"""

import asyncio
import logging
import os
import secrets
import socket
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from accounts.live.batches import Batch
from accounts.live.hub import Fields, hub
from accounts.live.presence import ProcessReport, presence
from config import aliases

logger = logging.getLogger(__name__)

GROUP = "events"
SECONDS_TO_ANSWER = 2
SECONDS_BETWEEN_SENDS = 0.05  # every process reads every message, so a busy one sends its events in batches


class Relay:
    def __init__(self) -> None:
        self.name = ""
        self._channel: str | None = None
        self._listener: asyncio.Task[None] | None = None
        self._outbox: list[tuple[str, Fields]] = []
        self._sending = Batch(self._send, SECONDS_BETWEEN_SENDS)
        self._failing = False
        self._echoes: dict[str, asyncio.Event] = {}

    @property
    def _layer(self) -> Any:
        return get_channel_layer()

    def pass_on(self, room: str, event: Fields) -> None:
        if self._channel and settings.REDIS_URL:  # without Redis there are no others
            self._outbox.append((room, event))
            self._sending.ask()

    async def take_attendance(self) -> None:
        presence.forget_departed()
        self.pass_on("report", presence.report()._asdict())

    async def _send(self) -> None:
        events, self._outbox = self._outbox, []
        with suppress(Exception):  # `stay_connected` reports an outage
            await self._layer.group_send(GROUP, {"type": "events", "from": self.name, "events": events})

    async def _listen(self, channel: str) -> None:
        while True:
            message = await self._layer.receive(channel)
            if message["type"] == "echo":
                self._echoes.get(message["token"], asyncio.Event()).set()
            elif message["from"] != self.name:
                for room, event in message["events"]:
                    if room == "report":
                        presence.hear(message["from"], ProcessReport(**event))
                    else:
                        hub.deliver(room, event)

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

    async def disconnect(self) -> None:
        self._channel = None
        with suppress(Exception):
            async with asyncio.timeout(SECONDS_TO_ANSWER):
                await self._layer.flush()
        if self._listener:
            self._listener.cancel()


relay = Relay()


aliases.keep(__name__)
