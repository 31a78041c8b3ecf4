"""The sockets of the lobby and of the duels to watch. Changes are collected for a moment, and sent in one batch."""

import heapq
import re
import time
from typing import Self
from urllib.parse import parse_qs

from accounts.live.consumer import PageConsumer
from config.db import threads
from config.live.batches import Batch, without_blocking
from config.live.fragments import Fragments
from config.live.hub import Room
from duels.services.events import TablesChanged
from lobby.presenters.lists import SharedLists, Viewer, render_own_lists, render_presence
from lobby.selectors import MAX_PEOPLE, OwnContents, SharedContents, read_own_contents, read_shared_contents

SECONDS_BETWEEN_BATCHES = 0.5
PAUSE_RATIO = 20  # Wait this many times as long as a batch took, so that a crowded lobby does not slow the duels.
MOST_CHECKED_AT_ONCE = 200


class LobbyConsumer(PageConsumer):
    room: "LobbyRoom"
    viewer: Viewer
    people: list[int]  # the ids under "My people". Anybody may see who is online, so the page can name any.
    read_at = 0.0  # when the player's own lists were last read
    is_invited = False

    async def enter(self) -> None:
        self.viewer = Viewer(self.language)
        (people, *_) = parse_qs(self.scope["query_string"].decode("latin-1")).get("people", [""])
        self.people = [int(pk) for pk in re.findall("[0-9]{1,18}", people)[:MAX_PEOPLE]]
        self.room = self.join(LobbyRoom)
        self.room.refresh_own_lists([self])

    async def hear_news(self) -> None:
        self.room.refresh_own_lists([self])

    def shared_parts(self, lists: SharedLists) -> Fragments:
        return lists.in_the_lobby(self.viewer) | render_presence(self.people, self.language)

    def own_parts(self, own: OwnContents) -> Fragments:
        return render_own_lists(own, self.language)


class WatchConsumer(LobbyConsumer):
    def shared_parts(self, lists: SharedLists) -> Fragments:
        return lists.to_watch(self.viewer)

    def own_parts(self, own: OwnContents) -> Fragments:
        return {}


class LobbyRoom(Room[LobbyConsumer]):
    kind, events = TablesChanged.room, [TablesChanged]

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self._lists: SharedLists | None = None
        self._outdated_sockets: set[LobbyConsumer] = set()
        self._outdated_players: set[int] = set()
        self._refresh = Batch(self._send_changes, SECONDS_BETWEEN_BATCHES, PAUSE_RATIO)

    async def handle(self, event: TablesChanged, attachment: None) -> None:
        self._outdated_players.update(event.players)
        self._refresh.schedule()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        """In case an event was lost, read the shared lists again, and the own lists that are the most out of date."""
        for room in rooms:
            if len(room._outdated_sockets) < MOST_CHECKED_AT_ONCE:
                oldest = heapq.nsmallest(MOST_CHECKED_AT_ONCE, room.sockets, key=lambda each: each.read_at)
                room.refresh_own_lists(oldest)
            room._refresh.schedule()

    def refresh_own_lists(self, sockets: list[LobbyConsumer]) -> None:
        self._outdated_sockets.update(sockets)
        self._refresh.schedule()

    async def _send_changes(self) -> None:
        sockets, players = self._outdated_sockets, self._outdated_players
        self._outdated_sockets, self._outdated_players = set(), set()
        # Invited players are always refreshed, because an invitation can end without an event that names them.
        outdated = [each for each in self.sockets if each in sockets or each.player_id in players or each.is_invited]
        shared, own = await threads.lists.run(_read, outdated)
        recipients = outdated
        if not (self._lists and self._lists.shared == shared):
            self._lists, recipients = SharedLists(shared), list(self.sockets)
        async for socket in without_blocking(recipients):
            if socket.read_at:  # A socket that connected during this batch waits for the next one.
                await socket.show(socket.shared_parts(self._lists) | own.get(socket, {}))


def _read(outdated: list[LobbyConsumer]) -> tuple[SharedContents, dict[LobbyConsumer, Fragments]]:
    return read_shared_contents(), _read_own(outdated)


def _read_own(sockets: list[LobbyConsumer]) -> dict[LobbyConsumer, Fragments]:
    contents_of = read_own_contents({socket.player_id for socket in sockets if socket.player_id})
    lists = {}
    for socket in sockets:
        if socket.player_id and (own := contents_of.get(socket.player_id)):
            socket.viewer = Viewer.of(own, socket.language)
            socket.is_invited = bool(own.invitations)
            lists[socket] = socket.own_parts(own)
        socket.read_at = time.monotonic()
    return lists
