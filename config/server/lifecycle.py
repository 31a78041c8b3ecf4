"""Starts and stops what runs in a server process beside its requests: the hub, and every app's jobs."""

import asyncio

from config.discovery import app_modules
from config.live.hub import hub
from config.live.relay import relay
from config.server.background import background


def start(loop: asyncio.AbstractEventLoop) -> None:
    hub.start(loop, relay.forward)
    hub.on_rooms_changed = relay.room_changed
    background.start()
    for module in app_modules("jobs"):
        for job in module.JOBS:
            hub.spawn(job.repeat())


async def stop() -> None:
    await hub.stop()
    background.stop()
    await relay.disconnect()
