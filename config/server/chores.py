"""What every server process does by the clock. There is no cron job and no worker."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from django import db
from django.core.cache import cache

from accounts import mail, notices, sanctions
from accounts.live import database
from accounts.live.hub import hub
from accounts.live.presence import presence
from accounts.live.relay import relay
from accounts.sessions import SessionStore
from duels import value_table
from duels.services.reviews import review_backlog
from duels.services.sweep import prune_withdrawn, sweep
from lobby.services.departures import finish_departures

logger = logging.getLogger(__name__)

Chore = Callable[[], Awaitable[object]]


async def sweep_duels() -> None:
    await database.chores.run(sweep)


async def take_attendance() -> None:
    presence.forget_departed()
    relay.share_census()


async def enforce_sanctions() -> None:
    await database.chores.run(sanctions.end_served_suspensions)
    await database.chores.run(finish_departures)


async def review_results() -> None:
    await database.reviews.run(_review_unless_another_process_does)


def _review_unless_another_process_does() -> None:
    if cache.add("reviewing", True, timeout=30):
        try:
            review_backlog()
        finally:
            cache.delete("reviewing")


async def send_mail() -> None:
    await database.mail.run(mail.send_due)


async def tidy_up() -> None:
    for forget in (notices.forget_old, mail.forget_old, SessionStore.clear_expired, prune_withdrawn):
        await database.mail.run(forget)


SECONDS_BETWEEN: dict[Chore, float] = {
    sweep_duels: 1,
    take_attendance: 1,
    relay.stay_connected: 1,
    hub.check_rooms: 3,
    enforce_sanctions: 5,
    review_results: 1,
    send_mail: 3,
    tidy_up: 3600,
}


def start(loop: asyncio.AbstractEventLoop) -> None:
    hub.start(loop, relay.pass_on)
    value_table.build_in_background()
    for chore, seconds in SECONDS_BETWEEN.items():
        hub.spawn(_repeat(chore, seconds))


async def stop() -> None:
    await hub.stop()
    await relay.disconnect()


async def _repeat(chore: Chore, seconds: float) -> None:
    failing = False
    while True:
        try:
            await chore()
            failing = False
        except Exception as error:
            if not failing:  # once for an outage, not once a second
                is_a_bug = not isinstance(error, db.OperationalError | db.InterfaceError | OSError)
                logger.error("%s failed, and will be tried again: %s", chore.__name__, error, exc_info=is_a_bug)
            failing = True
        await asyncio.sleep(seconds)
