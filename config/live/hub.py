"""Delivers events to rooms. Each process handles an event once, however many of its sockets are in the room.

An event is never the only record of a change. Each room also checks the database every few seconds, so a lost event
only delays an update.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from django import db

logger = logging.getLogger(__name__)

Fields = dict[str, Any]  # an event on its way to another process
Socket = TypeVar("Socket")
R = TypeVar("R", bound="Room[Any]")


@dataclass(frozen=True)
class Event:
    """Tells a room that something has happened. Its fields must be JSON values, since other processes get it too."""

    room: ClassVar[str]  # The `kind` of the room that receives it.

    def publish(self, key: object = "", attachment: object = None) -> None:
        hub.publish(self, key, attachment)

    def publish_on_commit(self, key: object = "", attachment: object = None) -> None:
        db.transaction.on_commit(lambda: self.publish(key, attachment))


class Room(Generic[Socket]):
    """The sockets of this process that follow one thing: a duel, a player, the lobby."""

    kind: ClassVar[str]
    events: ClassVar[list[type[Event]]] = []

    def __init__(self, key: str) -> None:
        self.key = key
        self.sockets: set[Socket] = set()

    def close(self) -> None:
        """Runs when the last socket has left."""

    def wind_down(self) -> None:
        """Runs when the server begins to stop. The server closes WebSockets itself, but not a stream over HTTP."""

    async def receive(self, fields: Fields) -> None:
        """Handle an event that was published in another process."""
        event_class = {each.__name__: each for each in self.events}[fields["type"]]
        await self.handle(event_class(**{name: value for name, value in fields.items() if name != "type"}), None)

    async def handle(self, event: Any, attachment: Any) -> None:
        raise NotImplementedError

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        """Finds changes whose events were lost. It must use a fixed number of queries for all rooms of this kind."""
        raise NotImplementedError


class Hub:
    def __init__(self) -> None:
        self.rooms: dict[str, Room[Any]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self.on_rooms_changed: Callable[[str], None] = lambda name: None  # It is told when a room opens or closes.
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, loop: asyncio.AbstractEventLoop, forward: Callable[[str, Fields], None]) -> None:
        """`forward` is called with each event that is published here, to send it to the site's other processes."""
        self._loop, self._forward = loop, forward

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=1)  # The Redis client can swallow a cancellation.

    def join(self, room_type: type[R], key: str, socket: object) -> R:
        name = f"{room_type.kind}.{key}"
        room = self.rooms.get(name)
        if not isinstance(room, room_type):
            room = self.rooms[name] = room_type(key)
            self.on_rooms_changed(name)
        room.sockets.add(socket)
        return room

    def leave(self, room: Room[Any], socket: object) -> None:
        room.sockets.discard(socket)
        if not room.sockets:
            del self.rooms[name := f"{room.kind}.{room.key}"]
            self.on_rooms_changed(name)
            room.close()

    def publish(self, event: Event, key: object, attachment: object) -> None:
        """Sends an event to a room, from any thread. Only this process gets the attachment, which saves it a query."""
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._publish, f"{event.room}.{key}", event, attachment)

    def _publish(self, name: str, event: Event, attachment: object) -> None:
        if room := self.rooms.get(name):
            self.spawn(room.handle(event, attachment))
        self._forward(name, vars(event) | {"type": type(event).__name__})

    def deliver(self, name: str, fields: Fields) -> None:
        """Pass an event from another process to its room, if that room is open here."""
        if room := self.rooms.get(name):
            self.spawn(room.receive(fields))

    async def check_rooms(self) -> None:
        by_type = defaultdict(list)
        for room in self.rooms.values():
            by_type[type(room)].append(room)
        for room_type, rooms in by_type.items():
            await room_type.check(rooms)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        assert self._loop
        task = self._loop.create_task(work)
        self._tasks.add(task)  # The event loop holds only weak references to its tasks.
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            is_a_bug = not isinstance(error, db.OperationalError | db.InterfaceError)
            logger.error("An event was not delivered: %s", error, exc_info=error if is_a_bug else None)


hub = Hub()
