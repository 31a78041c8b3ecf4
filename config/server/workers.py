"""Opens the port, and runs several workers on it. One that dies is replaced, and its waiting connections are kept."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from django.core.management.base import CommandError

from config.server import serve

logger = logging.getLogger(__name__)

# Linux spreads connections evenly over several sockets on one port. macOS would give them all to one of the sockets.
BALANCES_SOCKETS = sys.platform == "linux"
BACKLOG = 2048
SECONDS_BETWEEN_CHECKS = 0.2
SECONDS_TO_STOP = 15
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """Opens a socket for each worker, or gives each a handle on the same socket where that works better."""
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        alone = socket.create_server((host, port), family=family, backlog=BACKLOG)  # fails if the port is busy
        if workers == 1 or not BALANCES_SOCKETS:
            return [alone, *(alone.dup() for _ in range(workers - 1))]
        with alone:
            address = alone.getsockname()
        return [socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True) for _ in range(workers)]
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise CommandError(
            f"Cannot listen on {host}:{port} ({cause}). Choose another with --port, or `make run PORT=8001`."
        ) from None


def supervise(listeners: list[socket.socket], on_ready: Callable[[], None], host: str) -> None:
    """Runs a worker on each listener and replaces any that dies, until SIGTERM or SIGINT."""
    forking = multiprocessing.get_context("fork")  # workers inherit the listeners, and all that is loaded
    ready, starting = forking.Semaphore(0), len(listeners)
    stops: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, frame: stops.append(number))

    def start(listener: socket.socket) -> BaseProcess:
        worker = forking.Process(target=_work, args=(listener, listeners, ready.release, host))
        worker.start()
        return worker

    workers = {listener: start(listener) for listener in listeners}
    while not stops:
        if starting and ready.acquire(block=False) and not (starting := starting - 1):
            on_ready()
        for listener, worker in workers.items():
            if worker.exitcode is not None and not stops:
                logger.error("Worker %s ended with %s, and is being replaced", worker.pid, worker.exitcode)
                workers[listener] = start(listener)
        time.sleep(SECONDS_BETWEEN_CHECKS)
    for listener, worker in workers.items():
        listener.close()
        worker.terminate()
    for worker in workers.values():
        worker.join(SECONDS_TO_STOP)
        worker.kill()


def _work(listener: socket.socket, listeners: list[socket.socket], on_ready: Callable[[], None], host: str) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    for other in listeners:
        if other is not listener:
            other.close()
    serve(listener, on_ready, host)
