"""What `manage.py serve` runs."""

import socket
from collections.abc import Callable


def serve(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Be one server process, on a socket that is already listening, until SIGTERM or SIGINT."""
    from config.server.process import Process  # importing Daphne makes its event loop, so not before, nor before a fork

    Process(listener, on_ready).run()
