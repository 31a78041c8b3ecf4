"""What every server process does by the clock. There is no cron job and no worker."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from django.contrib.sessions.backends.db import SessionStore

from accounts import mail, notices
from accounts.live import database
from accounts.live.hub import hub
from accounts.live.presence import presence
from duels import value_table
from duels.services.reviews import review_backlog
from duels.services.sweep import sweep

logger = logging.getLogger(__name__)

Chore = Callable[[], Awaitable[object]]


async def sweep_duels() -> None:
    await database.chores.run(sweep)


async def take_attendance() -> None:
    presence.forget_departed()


async def review_results() -> None:
    await database.reviews.run(review_backlog)


async def send_mail() -> None:
    await database.mail.run(mail.send_due)


async def tidy_up() -> None:
    await database.mail.run(notices.forget_old)
    await database.mail.run(SessionStore.clear_expired)


SECONDS_BETWEEN: dict[Chore, float] = {
    sweep_duels: 1,
    take_attendance: 1,
    hub.check_rooms: 3,
    review_results: 2,
    send_mail: 3,
    tidy_up: 3600,
}


def start(loop: asyncio.AbstractEventLoop) -> None:
    hub.start(loop)
    value_table.build_in_background()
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
