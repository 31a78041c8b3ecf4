"""The sockets of one player: they get the player's notices, and close when their session ends.

An open socket proves nothing, because a phone that has lost its network leaves one behind. So a notice is read, and its
push and mail are withdrawn, only when a page answers that it has shown the notice while it was in view.
"""

import heapq
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.live.handshake import Login
from accounts.live.page import OpenPage
from accounts.models import Delivery, Notice, User
from accounts.players.events import PlayerChanged
from config.db import threads
from config.live.fragments import fragment, render_fragment
from config.live.hub import Room
from config.live.presence import presence

CLOSE_SESSION_ENDED = 4401
MAX_TOASTS = 3
_MOST_READ_AT_ONCE = 20
MOST_CHECKED_AT_ONCE = 200  # rooms in one periodic check, which only makes up for lost events

# These run whenever a page opens or a notice arrives. Built with the ORM, they add nearly a tenth to the CPU time
# that the server spends on a duel.
_COUNT_UNREAD = """
    SELECT player_id, COUNT(*), MAX(id) FROM accounts_notice
    WHERE player_id IN ({ids}) AND NOT read GROUP BY player_id
"""
_LATEST_UNREAD = """
    SELECT notice.*,
        EXISTS (SELECT 1 FROM accounts_delivery WHERE notice_id = notice.id AND due_at IS NOT NULL) AS is_in_the_outbox
    FROM accounts_notice notice
    WHERE player_id = %s AND NOT read AND notice.id > %s AND notice.id <= %s
    ORDER BY notice.id DESC LIMIT %s
"""
_ACTORS = "SELECT * FROM accounts_user WHERE id IN ({ids})"


class Unread(NamedTuple):
    total: int = 0
    newest: int = 0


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
        """Sends the unread count and any waiting toasts to a page that has connected or come into view."""
        await self._check_inboxes([self])
        if socket.is_in_view and self._unread and self._unread.total:
            unread = await threads.reads.run(_unread_between, self.player_id, 0, self._unread.newest)
            toasts = [each for each in unread if each.is_urgent or _is_in_the_outbox(each)][-MAX_TOASTS:]
            if self._unread.total > len(unread) and (lookups := socket.notice_lookups()):
                unread = await threads.reads.run(_unread_about, self.player_id, lookups)
            await _send_notices(socket, unread, toasts)
        await self.show_count(socket)

    async def record_shown(self, socket: OpenPage, notices: list[Notice]) -> None:
        """Withdraws the mail and pushes of confirmed notices, and marks as read those that the page itself shows."""
        read = [notice for notice in notices if socket.already_shows(notice)]
        unsent = [notice.pk for notice in notices if _is_in_the_outbox(notice)]
        await threads.jobs.run(_mark_seen, [notice.pk for notice in read], unsent)
        if urgent := [notice.pk for notice in read if notice.is_urgent]:
            PlayerChanged("inbox", urgent).publish(self.player_id)  # Other pages still have their toasts.
        elif read:
            await self._check_inboxes([self])
        await self.show_count(socket)

    async def record_read(self, up_to: int) -> None:
        """Marks the notices up to the id `up_to` as read, because a page has shown them in the inbox."""
        # Reading first means that a repeated message costs nothing on the thread that also runs the duels' clocks.
        if latest := await threads.reads.run(_unread_between, self.player_id, 0, up_to):
            await threads.jobs.run(_read_inbox, self.player_id, up_to)
            PlayerChanged("inbox", [notice.pk for notice in latest if notice.is_urgent]).publish(self.player_id)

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
        ended = await threads.reads.run(_ended_logins, set(logins.values()))
        for socket, login in logins.items():
            if login in ended:
                await socket.close(CLOSE_SESSION_ENDED)

    @classmethod
    async def _check_inboxes(cls, rooms: list[Self]) -> None:
        unread = await threads.reads.run(_unread, [room.player_id for room in rooms])
        for room in rooms:
            await room._update_inbox(unread.get(room.player_id, Unread()))

    async def _update_inbox(self, unread: Unread) -> None:
        if unread == self._unread:
            return
        is_first, announced = self._unread is None, self._announced
        self._unread, self._announced = unread, max(announced, unread.newest)
        if unread.newest > announced and not is_first:
            fresh = await threads.reads.run(_unread_between, self.player_id, announced, unread.newest)
            await self._announce(fresh)
        for socket in list(self.sockets):
            await self.show_count(socket)

    async def _announce(self, notices: list[Notice]) -> None:
        if not notices:
            return
        for socket in list(self.sockets):
            await _send_notices(socket, notices, notices[-MAX_TOASTS:])

    async def show_count(self, socket: OpenPage) -> None:
        """Sends the unread count, less what this page is about to read. Otherwise it would flash after each duel."""
        about_to_be_read = sum(map(socket.already_shows, socket.unconfirmed.values()))
        unread = max(0, self._unread.total - about_to_be_read) if self._unread else 0
        await socket.show({"inbox": fragment("accounts/inbox_link.html", socket.language, unread=unread)})


async def _send_notices(socket: OpenPage, notices: list[Notice], toasts: list[Notice]) -> None:
    """Sends the toasts, and asks the page to confirm every notice for which its answer would change something."""
    for notice in toasts:
        if not socket.already_shows(notice):
            html = render_fragment("accounts/toast.html", socket.language, notice=notice)
            await socket.send_json({"type": "notice", "html": html})
    asked = {notice.pk: notice for notice in notices if socket.already_shows(notice)}
    asked |= {notice.pk: notice for notice in toasts if _is_in_the_outbox(notice)}
    if asked and socket.is_in_view:
        socket.unconfirmed |= asked
        await socket.send_json({"type": "confirm", "notices": list(asked)})


def _ended_logins(logins: set[Login]) -> set[Login]:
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
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_UNREAD.format(ids=_placeholders(player_ids)), list(player_ids))
        return {player_id: Unread(total, newest) for player_id, total, newest in cursor.fetchall()}


def _unread_between(player_id: int, after: int, up_to: int) -> list[Notice]:
    """The latest unread notices whose ids are in this range, oldest first."""
    notices = list(Notice.objects.raw(_LATEST_UNREAD, [player_id, after, up_to, _MOST_READ_AT_ONCE]))[::-1]
    # A toast names the actor, and is rendered on the event loop, where no query can be made.
    if actor_ids := [notice.actor_id for notice in notices if notice.actor_id]:
        actors = {each.pk: each for each in User.objects.raw(_ACTORS.format(ids=_placeholders(actor_ids)), actor_ids)}
        for notice in notices:
            notice.actor = actors.get(notice.actor_id or 0)
    return notices


def _placeholders(ids: Collection[int]) -> str:
    return ", ".join(["%s"] * len(ids))


def _unread_about(player_id: int, lookups: dict[str, object]) -> list[Notice]:
    waiting = Delivery.objects.filter(notice=OuterRef("pk"), due_at__isnull=False)
    notices = Notice.objects.filter(player=player_id, read=False, **lookups).annotate(is_in_the_outbox=Exists(waiting))
    return list(notices.order_by("-pk")[:_MOST_READ_AT_ONCE])


def _is_in_the_outbox(notice: Notice) -> bool:
    """Whether the notice had a push or a mail waiting when it was loaded."""
    return bool(vars(notice)["is_in_the_outbox"])


def _read_inbox(player_id: int, up_to: int) -> None:
    Notice.objects.filter(player=player_id, read=False, pk__lte=up_to).update(read=True)
    Delivery.objects.filter(player=player_id, notice__read=True).delete()


def _mark_seen(read: list[int], unsent: list[int]) -> None:
    if unsent:
        Delivery.objects.filter(notice__in=unsent).delete()
    if read:
        Notice.objects.filter(pk__in=read).update(read=True)
