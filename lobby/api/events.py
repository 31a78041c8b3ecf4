"""The stream that tells a program of its challenges, seats and results. While one is open, the program is online."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from itertools import count
from typing import Self

from django import db
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from ninja import Router

from accounts.players.events import PlayerChanged
from accounts.programs.bearer import ProgramRequest, ProgramToken
from config.api.errors import check_rate_limit, errors
from config.api.root import IN_LINES, LINES
from config.db import threads
from config.db.transactions import cause_of
from config.live.hub import Room, hub
from config.live.presence import presence
from config.live.relay import relay
from config.live.traffic import traffic
from config.web import limits
from config.web.http import streamed
from lobby.api.news import ClosedEvent, Event, Heartbeat, News, situations_of

logger = logging.getLogger(__name__)

router = Router(tags=["Play"], auth=ProgramToken())

SECONDS_BETWEEN_HEARTBEATS = 4  # Many HTTP clients give up after 5 s of silence.
MOST_STREAMS = 3  # for one program in one process
_HEARTBEAT = Heartbeat(type="heartbeat")
_numbers = count()


@router.get("/events/", response={200: Event, **errors(401, 403)}, summary="Follow events", openapi_extra=IN_LINES)
def events(request: ProgramRequest) -> HttpResponseBase:
    """An answer that never ends. While it is open, the program is online, and the lobby lists it.

    It starts with the pending challenges to the program, its unfinished duels, and the results that no stream has
    sent yet. So if it breaks, just open it again. Ignore a type of event that you do not know.
    """
    check_rate_limit(limits.API_STREAMS, f"program-{request.auth.pk}", code="too_many_requests")
    if request.META["REQUEST_METHOD"] == "HEAD":
        return HttpResponse(content_type=LINES)
    lines = Stream(News(request.auth), limits.network_of(request.META["REMOTE_ADDR"])).lines()
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}  # Without the second, nginx holds lines back.
    return streamed(lines, LINES, headers)


class Stream:
    def __init__(self, news: News, address: str) -> None:
        self.news, self.number, self._address = news, next(_numbers), address
        self.has_news = asyncio.Event()
        self._final_events: list[Event] | None = None

    def end(self, *final_events: Event) -> None:
        self._final_events = list(final_events)
        self.has_news.set()

    async def lines(self) -> AsyncIterator[str]:
        if not traffic.admit(self._address, self.news.program_id):
            yield _as_lines([_too_many("Too many streams and pages are open from this IP address.")])
            return
        room = hub.join(ProgramRoom, str(self.news.program_id), self)
        try:
            room.end_the_oldest_streams()
            await relay.wait_for_subscriptions()
            batch = await threads.programs.run(self.news.catch_up)
            async for each in self._follow(batch):
                yield _as_lines(each)
        except db.Error as error:  # The stream just ends, so the program connects again.
            logger.warning("A program's stream has ended: %s", cause_of(error))
        finally:
            hub.leave(room, self)
            traffic.release(self._address, self.news.program_id)

    async def _follow(self, waiting: list[Event]) -> AsyncIterator[list[Event]]:
        batch = waiting if _is_final(waiting) else [*waiting, _HEARTBEAT]
        while not _is_final(batch):
            yield batch
            batch = await self._next_events()
            if self._final_events is not None:
                batch += self._final_events
                break
        yield batch

    async def _next_events(self) -> list[Event]:
        heartbeat_at = asyncio.get_running_loop().time() + SECONDS_BETWEEN_HEARTBEATS
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(heartbeat_at):
                    await self.has_news.wait()
            if self._final_events is not None:
                return []
            if not self.has_news.is_set():
                return [_HEARTBEAT]
            self.has_news.clear()
            if batch := await threads.programs.run(self.news.catch_up):
                return batch


class ProgramRoom(Room[Stream]):
    """It takes the place of a person's `PlayerRoom`, and so is woken by the same events."""

    kind, events = PlayerChanged.room, [PlayerChanged]

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.program_id = int(key)
        presence.set_program(self.program_id, is_connected=True)

    def close(self) -> None:
        presence.set_program(self.program_id, is_connected=False)

    def wind_down(self) -> None:
        for stream in self.sockets:
            stream.end()

    def end_the_oldest_streams(self) -> None:
        """The newest is kept, because an older one may be a dead connection that nobody has noticed yet."""
        for stream in sorted(self.sockets, key=lambda each: each.number)[:-MOST_STREAMS]:
            stream.end(_too_many(f"A program may have {MOST_STREAMS} streams, and this was its oldest."))

    async def handle(self, event: PlayerChanged, attachment: None) -> None:
        for stream in self.sockets:
            stream.has_news.set()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        situations = await threads.lists.run(situations_of, [room.program_id for room in rooms])
        for room in rooms:
            for stream in room.sockets:
                if stream.news.last_seen != situations[room.program_id]:
                    stream.has_news.set()


def _too_many(message: str) -> ClosedEvent:
    return ClosedEvent(type="closed", error=message, code="too_many_streams")


def _is_final(batch: list[Event]) -> bool:
    return any(isinstance(event, ClosedEvent) for event in batch)


def _as_lines(batch: Iterable[Event]) -> str:
    return "".join(f"{event.model_dump_json()}\n" for event in batch)
