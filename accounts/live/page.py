"""An open page, as rooms see it: who is there, and how to send it what has changed."""

import json
from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation

from accounts.live.fragments import Fragments
from accounts.live.handshake import Login
from accounts.models import Notice
from accounts.refusals import Refusal

Message = dict[str, Any]


class OpenPage(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.player_id: int | None = None
        self.login: Login | None = None
        self.language = settings.LANGUAGE_CODE
        self.is_in_view = True
        self._shown: Fragments = {}
        self._cut_off = False

    def already_shows(self, notice: Notice) -> bool:
        """Whether the page tells this news by itself, so that it needs no toast, and is read once in view."""
        return False

    async def hear_news(self) -> None:
        """Something has happened to the player, so what the page loads by htmx may have changed."""
        await self.send_json({"type": "news"})

    async def come_into_view(self) -> None:
        """The player may have done something in another tab."""

    async def refuse(self, refusal: Refusal) -> None:
        with translation.override(self.language):
            frame = {"type": "error", "code": refusal.code, "message": str(refusal)}
        await self.send_json(frame)

    def unseen(self, fragments: Fragments) -> str:
        """The HTML of those fragments that this page does not have yet, which it is about to be sent."""
        changed = {name: html for name, html in fragments.items() if self._shown.get(name) != html}
        self._shown.update(changed)
        return "".join(changed.values())

    async def show(self, fragments: Fragments) -> None:
        if html := self.unseen(fragments):
            await self.send_json({"type": "update", "html": html})

    async def send_json(self, frame: Message) -> None:
        if not self._cut_off:
            with suppress(Disconnected):  # a page that is closing must not cut short the sending to others
                await self.send(json.dumps(frame))

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        if not self._cut_off:
            self._cut_off = True
            await super().close(code, reason)
