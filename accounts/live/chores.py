"""Work that every server process does by the clock. There is no cron job and no worker."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from typing import Any, NamedTuple

from django import db

from accounts.live import database

logger = logging.getLogger(__name__)


class Chore(NamedTuple):
    """Any number of processes may do it at once. A coroutine function runs on the event loop, and not on `thread`."""

    work: Callable[..., Any]
    seconds_between: float
    thread: database.DatabaseThread = database.chores

    async def repeat(self, *args: object) -> None:
        work, name, failing = self.work, getattr(self.work, "__name__", self.work), False
        while True:
            try:
                await (work(*args) if inspect.iscoroutinefunction(work) else self.thread.run(work, *args))
                failing = False
            except Exception as error:
                if not failing:  # once for an outage, not once a second
                    is_a_bug = not isinstance(error, db.OperationalError | db.InterfaceError | OSError)
                    logger.error("%s failed, and will be tried again: %s", name, error, exc_info=is_a_bug)
                failing = True
            await asyncio.sleep(self.seconds_between)
