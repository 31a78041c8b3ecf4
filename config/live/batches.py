"""Helpers for updating many sockets without holding up the players' moves."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import TypeVar

from config.live.hub import hub

T = TypeVar("T")

SOCKETS_BETWEEN_YIELDS = 20
LONGEST_PAUSE = 8


class Batch:
    """Runs `work` soon after `schedule` is called. Any number of calls during a run cause one more run.

    Between runs it waits `pause` seconds, or `pause_ratio` times as long as the last run took if that is longer.
    """

    def __init__(self, work: Callable[[], Awaitable[None]], pause: float = 0, pause_ratio: float = 0) -> None:
        self._work, self._pause, self._pause_ratio = work, pause, pause_ratio
        self._is_scheduled = self._is_running = False
        self._next_run_at = 0.0

    def schedule(self) -> None:
        self._is_scheduled = True
        if not self._is_running:
            self._is_running = True
            hub.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._is_scheduled:
                if (wait := self._next_run_at - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._is_scheduled, started = False, time.monotonic()
                await self._work()
                now = time.monotonic()
                self._next_run_at = now + max(self._pause, min(LONGEST_PAUSE, (now - started) * self._pause_ratio))
        finally:
            self._is_running = False


async def without_blocking(sockets: Iterable[T]) -> AsyncIterator[T]:
    """Yields the sockets, and lets the event loop run now and then. Sending to a socket never does that by itself."""
    for number, socket in enumerate(list(sockets)):
        if number % SOCKETS_BETWEEN_YIELDS == 0:
            await asyncio.sleep(0)
        yield socket
