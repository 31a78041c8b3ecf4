"""What every server process does by the clock. There is no cron job and no worker."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from accounts.live import database
from accounts.live.hub import hub
from duels.services.sweep import sweep

logger = logging.getLogger(__name__)

Chore = Callable[[], Awaitable[object]]


async def sweep_duels() -> None:
    await database.chores.run(sweep)


SECONDS_BETWEEN: dict[Chore, float] = {sweep_duels: 1, hub.check_rooms: 3}


def start(loop: asyncio.AbstractEventLoop) -> None:
    hub.start(loop)
    for chore, seconds in SECONDS_BETWEEN.items():
        hub.spawn(_repeat(chore, seconds))


async def _repeat(chore: Chore, seconds: float) -> None:
    failing = False
    while True:
        try:
            await chore()
            failing = False
        except Exception:
            if not failing:  # once for an outage, not once a second
                logger.exception("%s failed, and will be tried again", chore.__name__)
            failing = True
        await asyncio.sleep(seconds)
