"""Starts and stops the hub, and the chores that the apps declare."""

import asyncio

from django.conf import settings

from accounts.background import background
from accounts.features import declared
from accounts.live.chores import Chore
from accounts.live.database import DatabaseThread
from accounts.live.hub import hub
from accounts.live.relay import relay
from accounts.outbox import Channel
from config import aliases
from duels import solution


def start(loop: asyncio.AbstractEventLoop, address: str = "") -> None:
    """`address` is the server's own, for links in mail on a site that has no public URL."""
    hub.start(loop, relay.pass_on)
    hub.on_rooms_changed = relay.follow
    background.start()
    solution.build_in_background()
    for chore in declared(Chore):
        hub.spawn(chore.repeat())
    for channel in declared(Channel):  # Each has a thread, so that one which hangs holds up no other.
        sending = Chore(channel.send_due, channel.seconds_between, DatabaseThread(channel.name))
        hub.spawn(sending.repeat(settings.PUBLIC_URL or address))


async def stop() -> None:
    await hub.stop()
    background.stop()
    await relay.disconnect()


aliases.keep(__name__)
