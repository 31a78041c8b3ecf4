"""Work that every server process repeats on a timer. There is no cron job and no task queue."""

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
    """A function to call at intervals. It must be safe for several processes to call it at once.

    A coroutine function runs on the event loop, and any other on `thread`. If it returns True, it has more to do and is
    called again without a pause.
    """

    work: Callable[[], Any]
    seconds_between: float
    thread: threads.DatabaseThread = threads.jobs
    in_one_process: bool = False  # If set, only one process runs it in each interval. It is for costly queries.

    async def repeat(self) -> None:
        work, name, failing = self.work, getattr(self.work, "__name__", self.work), False
        while True:
            has_more: object = False
            try:
                has_more = await (work() if inspect.iscoroutinefunction(work) else self.thread.run(self._do))
                failing = False
            except Exception as error:
                if not failing:  # An outage is logged once, and not at every attempt.
                    is_a_bug = not isinstance(error, db.OperationalError | db.InterfaceError | OSError)
                    logger.error("%s failed, and will be tried again: %s", name, error, exc_info=is_a_bug)
                failing = True
            await asyncio.sleep(0 if has_more is True else self.seconds_between)

    def _do(self) -> object:
        needs_claim = self.in_one_process and presence.other_processes()
        if needs_claim and not cache.add(f"job:{self.work.__qualname__}", True, self.seconds_between):
            return None
        return self.work()


JOBS = [
    Job(relay.report_presence, 1),
    Job(relay.stay_connected, 1),
    Job(hub.check_rooms, 3),
]
