"""Work that every server process does by the clock. There is no cron job and no worker."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from typing import Any, NamedTuple

from django import db
from django.core.cache import cache

from config.db import threads
from config.live.hub import hub
from config.live.presence import presence
from config.live.relay import relay

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    """Any number of processes may do it at once. A coroutine function runs on the event loop, and not on `thread`.

    Work that returns True has more to do, and goes on without a rest.
    """

    work: Callable[[], Any]
    seconds_between: float
    thread: threads.DatabaseThread = threads.jobs
    in_one_process: bool = False  # at each interval: for a search that grows with the site

    async def repeat(self) -> None:
        work, name, failing = self.work, getattr(self.work, "__name__", self.work), False
        while True:
            has_more: object = False
            try:
                has_more = await (work() if inspect.iscoroutinefunction(work) else self.thread.run(self._do))
                failing = False
            except Exception as error:
                if not failing:  # once for an outage, not once a second
                    is_a_bug = not isinstance(error, db.OperationalError | db.InterfaceError | OSError)
                    logger.error("%s failed, and will be tried again: %s", name, error, exc_info=is_a_bug)
                failing = True
            await asyncio.sleep(0 if has_more is True else self.seconds_between)

    def _do(self) -> object:
        is_contested = self.in_one_process and presence.other_processes()
        if is_contested and not cache.add(f"job:{self.work.__qualname__}", True, self.seconds_between):
            return None
        return self.work()


JOBS = [
    Job(relay.take_attendance, 1),
    Job(relay.stay_connected, 1),
    Job(hub.check_rooms, 3),
]
