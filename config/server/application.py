"""The site as one ASGI application."""

import asyncio
import logging
import sys
from collections.abc import Sequence
from typing import Any

from channels.routing import ProtocolTypeRouter
from django import db
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.core.management import CommandError
from servestatic import ServeStaticASGI

from config.api.handler import PROGRAMS_PATH, ProgramsHandler
from config.db.threads import reads
from config.operations import copies, database
from config.routing import sockets
from config.server import lifecycle, middleware
from config.setup import static_files

logger = logging.getLogger(__name__)

_NOT_SET_UP = "The site is not set up yet: its log says why.\nEl sitio aún no está listo: su registro dice por qué.\n"


def build(hosts: Sequence[str] = (), bound: str = "") -> middleware.App:
    """Builds the application. The static files must have been collected first, except under `runserver`."""
    for_pages, for_programs = ASGIHandler(), ProgramsHandler()

    async def django(scope: middleware.Scope, receive: Any, send: Any) -> None:
        await (for_programs if PROGRAMS_PATH.match(scope["path"]) else for_pages)(scope, receive, send)

    http = middleware.limit_concurrency(django)
    if not settings.DEBUG:
        http = ServeStaticASGI(http, root=settings.STATIC_ROOT, prefix=settings.STATIC_URL)
    site = ProtocolTypeRouter({"http": http, "websocket": sockets})
    return middleware.behind_proxies(middleware.for_hosts(site, hosts, bound))


class SelfStarting:
    """The application for another ASGI server. It logs any missing step of the set-up, and starts once that is done."""

    def __init__(self) -> None:
        self._site: middleware.App | None = None
        self._starting: asyncio.Task[None] | None = None
        self._has_checked = asyncio.Event()
        # Daphne sends no lifespan events, and clocks must not wait for a first visitor.
        if reactor := sys.modules.get("twisted.internet.reactor"):
            reactor.callLater(0, self._start_once)

    async def __call__(self, scope: middleware.Scope, receive: Any, send: Any) -> None:
        self._start_once()
        await self._has_checked.wait()
        if self._site:
            await self._site(scope, receive, send)
        elif scope["type"] == "http":
            await middleware.send_unavailable(send, _NOT_SET_UP)
        else:
            await send({"type": "websocket.close"})

    def _start_once(self) -> None:
        self._starting = self._starting or asyncio.create_task(self._start())

    async def _start(self) -> None:
        last_logged = ""
        try:
            while missing := await reads.run(_missing_steps):
                if missing != last_logged:
                    logger.error("Duelo cannot start yet. %s", last_logged := missing)
                self._has_checked.set()
                await asyncio.sleep(1)
            site = build()
            lifecycle.start(asyncio.get_running_loop())
            self._site = site
        except Exception:
            logger.exception("Duelo cannot start")
        self._has_checked.set()


def _missing_steps() -> str:
    steps = [] if settings.DEBUG or static_files.are_collected() else ["Run `manage.py collectstatic`."]
    try:
        if database.exists() and not database.is_behind():
            database.adopt_site_key()
            copies.check_address()
        else:
            steps.insert(0, "Run `manage.py migrate`.")
    except (db.Error, CommandError, OSError) as error:
        steps.insert(0, " ".join(str(error).split()))
    finally:
        db.connection.close()
    return " ".join(steps)
