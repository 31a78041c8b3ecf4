"""Work for many sockets, done so that moves go on beside it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import TypeVar

from config.live.hub import hub

T = TypeVar("T")

SOCKETS_IN_A_TURN = 20
LONGEST_REST = 8


class Batch:
    """Runs `work` soon after `ask`. However often it is asked meanwhile, it then runs once more.

    Between runs it rests: for `pause` seconds, or `rest_ratio` times as long as the run took if that is longer.
    """

    def __init__(self, work: Callable[[], Awaitable[None]], pause: float = 0, rest_ratio: float = 0) -> None:
        self._work, self._pause, self._rest_ratio = work, pause, rest_ratio
        self._asked = self._running = False
        self._rested_at = 0.0

    def ask(self) -> None:
        self._asked = True
        if not self._running:
            self._running = True
            hub.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._asked:
                if (rest := self._rested_at - time.monotonic()) > 0:
                    await asyncio.sleep(rest)
                self._asked, started = False, time.monotonic()
                await self._work()
                now = time.monotonic()
                self._rested_at = now + max(self._pause, min(LONGEST_REST, (now - started) * self._rest_ratio))
        finally:
            self._running = False


async def in_turns(sockets: Iterable[T]) -> AsyncIterator[T]:
    """Sending never yields by itself, and nothing leaves the process until something does."""
    for number, socket in enumerate(list(sockets)):
        if number % SOCKETS_IN_A_TURN == 0:
            await asyncio.sleep(0)
        yield socket
