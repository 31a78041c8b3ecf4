"""The part of a socket that rooms use: who has the page open, and how to send it what has changed."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

from autobahn.exception import Disconnected
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation

from accounts.live.handshake import Login
from accounts.models import Notice
from config.live.fragments import Fragments
from config.web.refusals import Refusal

Message = dict[str, Any]


@lru_cache(maxsize=64)  # All the spectators of a duel get the same frame.
def _update_frame(changed: tuple[str, ...]) -> str:
    return json.dumps({"type": "update", "html": "".join(changed)})


class OpenPage(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.player_id: int | None = None
        self.login: Login | None = None
        self.language = settings.LANGUAGE_CODE
        self.is_in_view = True
        self.unconfirmed: dict[int, Notice] = {}  # by id, the notices that the page was asked to confirm
        self._shown: Fragments = {}
        self._is_closed = False

    def already_shows(self, notice: Notice) -> bool:
        """Whether the page itself shows this news. The notice then gets no toast, and is read once confirmed."""
        return False

    def notice_lookups(self) -> dict[str, object]:
        """Filter arguments for the notices that `already_shows` may accept, used if too many are unread to load."""
        return {}

    async def hear_news(self) -> None:
        """Tells the page that something has happened to its player, so that it reloads its htmx parts."""
        await self.send_json({"type": "news"})

    async def come_into_view(self) -> None:
        """Called when the tab becomes visible again. The player may have done something in another tab."""

    async def refuse(self, refusal: Refusal) -> None:
        with translation.override(self.language):
            frame = {"type": "error", "code": refusal.code, "message": str(refusal)}
        await self.send_json(frame)

    def unseen(self, fragments: Fragments) -> str:
        """Returns the HTML of the fragments that the page lacks, and records them as sent. The caller sends it."""
        return "".join(self._take_unseen(fragments))

    def _take_unseen(self, fragments: Fragments) -> tuple[str, ...]:
        changed = [html for name, html in fragments.items() if self._shown.get(name) != html]
        self._shown.update(fragments)
        return tuple(changed)

    async def show(self, fragments: Fragments) -> None:
        if changed := self._take_unseen(fragments):
            await self._send_text(_update_frame(changed))

    async def send_json(self, frame: Message) -> None:
        await self._send_text(json.dumps(frame))

    async def _send_text(self, text: str) -> None:
        if not self._is_closed:
            with suppress(Disconnected):  # One closing page must not stop a broadcast to the others.
                await self.send(text)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        if not self._is_closed:
            self._is_closed = True
            await super().close(code, reason)
