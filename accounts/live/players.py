"""The sockets of one player: they get the player's notices, and close when their session ends."""

import heapq
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from django.contrib.sessions.models import Session
from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from accounts.live import database
from accounts.live.fragments import fragment, render_fragment
from accounts.live.handshake import Login
from accounts.live.hub import Event, Room
from accounts.live.page import OpenPage
from accounts.live.presence import presence
from accounts.models import Delivery, Notice, User
from accounts.prepared import Update, prepared, prepared_update

CLOSE_SESSION_ENDED = 4401
MAX_TOASTS = 3
_MOST_READ_AT_ONCE = 20
MOST_CHECKED_AT_ONCE = 200  # events bring the news; the check only makes up for one that was lost


class Unread(NamedTuple):
    total: int = 0
    newest: int = 0


@dataclass(frozen=True)
class PlayerChanged(Event):
    room = "player"
    about: Literal["inbox", "session"]
    outdated: Sequence[int] = ()  # the notices whose toasts must go


class PlayerRoom(Room[OpenPage]):
    kind, events = PlayerChanged.room, [PlayerChanged]

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.player_id = int(key)
        self._unread: Unread | None = None
        self._announced = 0  # the id of the newest notice that needs no toast
        self._checked_at = time.monotonic()
        presence.arrive(self.player_id)

    def close(self) -> None:
        presence.depart(self.player_id)

    async def welcome(self, socket: OpenPage) -> None:
        """The page has come, or has come into view."""
        await self._check_inboxes([self])
        if socket.is_in_view and self._unread and self._unread.total:
            unread = await database.reads.run(_unread_between, self.player_id, 0, self._unread.newest)
            await self._note_seen(unread)
            for notice in [each for each in unread if each.is_urgent][-MAX_TOASTS:]:
                await _toast(socket, notice)
        await self._show_count(socket)

    async def handle(self, event: PlayerChanged, attachment: None) -> None:
        if event.about == "session":
            await self._check_sessions([self])
            return
        await self._check_inboxes([self])
        await self._spread_news(event.outdated)

    async def _spread_news(self, outdated: Sequence[int] = ()) -> None:
        for socket in list(self.sockets):
            if outdated:
                await socket.send_json({"type": "outdated", "notices": outdated})
            await socket.hear_news()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        rooms = heapq.nsmallest(MOST_CHECKED_AT_ONCE, rooms, key=lambda room: room._checked_at)
        await cls._check_sessions(rooms)
        unread_before = {room: room._unread for room in rooms}
        await cls._check_inboxes(rooms)
        for room, unread in unread_before.items():
            room._checked_at = time.monotonic()
            if unread and unread != room._unread:
                await room._spread_news()

    @classmethod
    async def _check_sessions(cls, rooms: list[Self]) -> None:
        logins = {socket: socket.login for room in rooms for socket in room.sockets if socket.login}
        ended = await database.reads.run(_ended, set(logins.values()))
        for socket, login in logins.items():
            if login in ended:
                await socket.close(CLOSE_SESSION_ENDED)

    @classmethod
    async def _check_inboxes(cls, rooms: list[Self]) -> None:
        unread = await database.reads.run(_unread, [room.player_id for room in rooms])
        for room in rooms:
            await room._update_inbox(unread.get(room.player_id, Unread()))

    async def _update_inbox(self, unread: Unread) -> None:
        if unread == self._unread:
            return
        is_first, announced = self._unread is None, self._announced
        self._unread, self._announced = unread, max(announced, unread.newest)
        if unread.newest > announced and not is_first:
            fresh = await database.reads.run(_unread_between, self.player_id, announced, unread.newest)
            await self._note_seen(fresh)
            for notice in fresh[-MAX_TOASTS:]:
                await self._announce(notice)
        for socket in list(self.sockets):
            await self._show_count(socket)

    async def _note_seen(self, notices: list[Notice]) -> None:
        """With a page in view nothing is sent, and what that page tells by itself is read."""
        in_view = [socket for socket in self.sockets if socket.is_in_view]
        shown = [notice.pk for notice in notices if any(socket.already_shows(notice) for socket in in_view)]
        unsent = [notice.pk for notice in notices if in_view and vars(notice)["is_in_the_outbox"]]
        if shown and self._unread:
            self._unread = self._unread._replace(total=max(0, self._unread.total - len(shown)))
        if shown or unsent:
            await database.chores.run(_mark_seen, shown, unsent)

    async def _announce(self, notice: Notice) -> None:
        strength = notice.player.rating.strength  # whatever changes it comes with a notice
        for socket in list(self.sockets):
            await socket.show({"strength": fragment("accounts/my_strength.html", socket.language, strength=strength)})
            await _toast(socket, notice)

    async def _show_count(self, socket: OpenPage) -> None:
        unread = self._unread.total if self._unread else 0
        await socket.show({"inbox": fragment("accounts/inbox_link.html", socket.language, unread=unread)})


async def _toast(socket: OpenPage, notice: Notice) -> None:
    if not socket.already_shows(notice):
        html = render_fragment("accounts/toast.html", socket.language, notice=notice)
        await socket.send_json({"type": "notice", "html": html})


def _ended(logins: set[Login]) -> set[Login]:
    sessions = Session.objects.filter(pk__in=[each.session_key for each in logins], expire_date__gt=timezone.now())
    players = User.objects.filter(pk__in=[each.player_id for each in logins], is_active=True)
    keys = set(sessions.values_list("pk", flat=True))
    current = set(players.values_list("pk", "password", "session_epoch"))
    return {
        each
        for each in logins
        if each.session_key not in keys or (each.player_id, each.password_hash, each.session_epoch) not in current
    }


def _unread(player_ids: Collection[int]) -> dict[int, Unread]:
    rows = _unread_of(*player_ids) if len(player_ids) == 1 else _count_unread(player__in=player_ids)
    return {player_id: Unread(*rest) for player_id, *rest in rows}


@prepared
def _unread_of(player_id: int) -> QuerySet[Notice, Any]:
    return _count_unread(player=player_id)


def _count_unread(**whose: object) -> QuerySet[Notice, Any]:
    return Notice.objects.filter(read=False, **whose).values_list("player").annotate(Count("pk"), Max("pk"))


def _unread_between(player_id: int, after: int, up_to: int) -> list[Notice]:
    return _latest_unread(player_id, after, up_to)[::-1]


@prepared
def _latest_unread(player_id: int, after: int, up_to: int) -> QuerySet[Notice]:
    notices = Notice.objects.filter(player=player_id, read=False, pk__gt=after, pk__lte=up_to)
    notices = notices.annotate(is_in_the_outbox=Exists(Delivery.objects.filter(notice=OuterRef("pk"))))
    return notices.select_related("actor", "player__rating").order_by("-pk")[:_MOST_READ_AT_ONCE]


def _mark_seen(read: list[int], unsent: list[int]) -> None:
    if unsent:
        Delivery.objects.filter(notice__in=unsent).delete()
    if read:
        _mark_read(*read)


@prepared_update
def _mark_read(*notice_ids: int) -> Update:
    return Notice.objects.filter(pk__in=notice_ids), {"read": True}
