"""The lobby's socket. Changes are gathered, and sent to everyone in one batch."""

import asyncio
from typing import Self

from accounts.live import database
from accounts.live.consumer import PageConsumer
from accounts.live.fragments import Fragments
from accounts.live.hub import Event, Room, hub
from lobby.presenters import lists
from lobby.selectors import read_lobby

SECONDS_BETWEEN_BATCHES = 0.5

Viewer = tuple[int | None, str]  # a player's id, and a language


class LobbyConsumer(PageConsumer):
    async def enter(self) -> None:
        self.join(LobbyRoom).refresh_soon()


class LobbyRoom(Room[LobbyConsumer]):
    kind = "tables"

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self._outdated = False
        self._refreshing = False

    async def receive(self, event: Event, attachment: None) -> None:
        self.refresh_soon()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        for room in rooms:
            room.refresh_soon()

    def refresh_soon(self) -> None:
        self._outdated = True
        if not self._refreshing:
            self._refreshing = True
            hub.spawn(self._refresh())

    async def _refresh(self) -> None:
        try:
            while self._outdated and self.sockets:
                self._outdated = False
                viewers = {socket: (socket.player_id, socket.language) for socket in self.sockets}
                pages = await database.lists.run(_render, set(viewers.values()))
                for socket, viewer in viewers.items():
                    await socket.show(pages[viewer])
                await asyncio.sleep(SECONDS_BETWEEN_BATCHES)
        finally:
            self._refreshing = False


def _render(viewers: set[Viewer]) -> dict[Viewer, Fragments]:
    lobby = read_lobby({player_id for player_id, _ in viewers if player_id})
    return {viewer: lists(lobby, *viewer) for viewer in viewers}
