import os
import socket

from django.core.management.base import CommandError

BACKLOG = 2048


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """Opens one socket for each worker. The kernel balances connections over these, but not over a shared one."""
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        alone = socket.create_server((host, port), family=family, backlog=BACKLOG)  # fails if the port is busy
        if workers == 1:
            return [alone]
        with alone:
            address = alone.getsockname()
        return [socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True) for _ in range(workers)]
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise CommandError(
            f"Cannot listen on {host}:{port} ({cause}). Choose another with --port, or `make run PORT=8001`."
        ) from None
