"""An open page, as rooms see it: who is there, and how to send it what has changed."""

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


@lru_cache(maxsize=64)  # a crowd gets the same frame
def _update_of(changed: tuple[str, ...]) -> str:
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
        self._cut_off = False

    def already_shows(self, notice: Notice) -> bool:
        """Whether the page tells this news by itself, so that it needs no toast, and is read once it is confirmed."""
        return False

    def notice_lookups(self) -> dict[str, object]:
        """A filter that finds the notices which `already_shows` may accept, in an inbox too full to read whole."""
        return {}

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
        return "".join(self._take_unseen(fragments))

    def _take_unseen(self, fragments: Fragments) -> tuple[str, ...]:
        changed = [html for name, html in fragments.items() if self._shown.get(name) != html]
        self._shown.update(fragments)
        return tuple(changed)

    async def show(self, fragments: Fragments) -> None:
        if changed := self._take_unseen(fragments):
            await self._send_text(_update_of(changed))

    async def send_json(self, frame: Message) -> None:
        await self._send_text(json.dumps(frame))

    async def _send_text(self, text: str) -> None:
        if not self._cut_off:
            with suppress(Disconnected):  # a page that is closing must not cut short the sending to others
                await self.send(text)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        if not self._cut_off:
            self._cut_off = True
            await super().close(code, reason)
