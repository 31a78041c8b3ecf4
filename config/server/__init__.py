"""The site as an application, and the processes that `manage.py serve` runs it in."""

import logging
import os
import socket
import threading
from collections.abc import Callable

from django.dispatch import Signal

logger = logging.getLogger(__name__)

before_serving = Signal()  # `serve` sends it once, when the database is ready and before any request is taken.

_SECONDS_TO_EXIT = 3


def serve(listener: socket.socket, on_ready: Callable[[], None], host: str) -> None:
    """Runs one server process on a socket that is already listening, until SIGTERM or SIGINT."""
    import uvloop
    from twisted.internet import asyncioreactor

    asyncioreactor.install(uvloop.new_event_loop())
    from config.server.process import Process  # Daphne makes a loop of its own if it is imported any sooner

    Process(listener, on_ready, host).run()
    last_resort = threading.Timer(_SECONDS_TO_EXIT, _exit_anyway)
    last_resort.daemon = True
    last_resort.start()


def _exit_anyway() -> None:
    """Ends the process. Python would wait for ever for a request's thread that needs the stopped event loop."""
    logger.warning("Stopping with work unfinished. The database rolls back what was not committed.")
    os._exit(0)
