"""One Daphne process, and the chores that run beside its sockets."""

import asyncio
import socket
from collections.abc import Callable

from daphne.server import Server
from twisted.internet import reactor

from config import chores


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve on a socket that is already listening, until SIGTERM or SIGINT."""
    from config.asgi import application  # lists the static files, so not before they are collected

    def start() -> None:
        listener.setblocking(False)
        # Daphne's own `fd:` endpoint knows IPv4 only.
        reactor.adoptStreamPort(listener.fileno(), listener.family, server.http_factory)
        chores.start(asyncio.get_event_loop())
        on_ready()

    server = Server(application, endpoints=["adopted"], ready_callable=start, websocket_timeout=-1)
    server.endpoints = []
    server.run()
