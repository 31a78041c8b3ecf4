"""A second process, at low priority, for CPU-heavy work that would otherwise hold the GIL and delay moves.

It starts with its first job, and ends with its server. Outside a server, a job runs in the caller's own thread. Jobs
run one at a time, so each should be short. They may query and write, but their events reach no room.
"""

import asyncio
import os
import subprocess
import sys
import traceback
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import django
from asgiref.sync import sync_to_async
from django import db

from config.server import garbage

T = TypeVar("T")

SECONDS_FOR_A_JOB = 120  # after this the process counts as stuck, and is replaced
_NICENESS = 10
_PIECE_LENGTH = 64 * 1024


class BackgroundProcess:
    def __init__(self) -> None:
        self.is_in_use = False
        self._process: subprocess.Popen[bytes] | None = None
        self._jobs = ThreadPoolExecutor(max_workers=1, thread_name_prefix="background")
        self._numbers = count()
        self._owner_locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._is_stopped = False

    def start(self) -> None:
        self.is_in_use = True

    def stop(self) -> None:
        self._is_stopped = True
        self._kill()

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def call(self, function: Callable[..., T], *args: object) -> T:
        """Calls the function in the background and waits. The function, its arguments and its result are pickled."""
        return self._jobs.submit(self._call_in_process, function, args).result() if self.is_in_use else function(*args)

    async def stream(self, owner: Hashable, write: Callable[..., Iterator[str]], *args: object) -> AsyncIterator[str]:
        """Yields what `write` yields, only as fast as it is read. An owner's streams queue one job at a time."""
        number, lock = next(self._numbers), self._owner_locks.setdefault(owner, asyncio.Lock())
        if self.is_in_use:
            await sync_to_async(db.connections.close_all)()  # Otherwise a slow reader would hold the view's connection.
        try:
            await self._run(_open, number, write, args)
            while True:
                async with lock:
                    piece = await self._run(_read, number)
                if not piece:
                    return
                yield piece
        finally:
            if self.is_in_use:
                self._jobs.submit(self._call_in_process, _close, (number,))
            else:
                _close(number)

    async def _run(self, function: Callable[..., T], *args: object) -> T:
        if self.is_in_use:
            return await asyncio.wrap_future(self._jobs.submit(self._call_in_process, function, args))
        return await sync_to_async(function)(*args)

    def _call_in_process(self, function: Callable[..., T], args: tuple[object, ...]) -> T:
        if self._is_stopped:
            raise ChildProcessError("The server is stopping.")
        if self._process is None or self._process.poll() is not None:
            self._launch()
        try:
            self._pipe.send((function, args))
            if not self._pipe.poll(SECONDS_FOR_A_JOB):
                self._kill()
            answer: T | Exception = self._pipe.recv()
        except (EOFError, ConnectionError):
            raise ChildProcessError("The background process has ended.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _launch(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._work({theirs.fileno()})"],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,  # Ctrl-C is for the server
            )


background = BackgroundProcess()
_streams: dict[int, Iterator[str]] = {}


def _work(descriptor: int) -> None:
    django.setup()
    garbage.collect_seldom()
    os.nice(_NICENESS)  # The priority drops only after loading, which could otherwise take ten times as long.
    with Connection(descriptor) as pipe, suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_answer(*pipe.recv()))


def _answer(function: Callable[..., object], args: tuple[Any, ...]) -> object:
    try:
        return function(*args)
    except db.Error as error:
        db.connection.close()  # The connection may be dead. The next job opens another.
        return error
    except Exception:
        return RuntimeError(traceback.format_exc())


def _open(number: int, write: Callable[..., Iterator[str]], args: tuple[Any, ...]) -> None:
    if db.connection.connection and not db.connection.is_usable():  # Unlike a job, a stream is not retried.
        db.connection.close()
    _streams[number] = write(*args)


def _read(number: int) -> str:
    parts, length = [], 0
    for part in _streams[number]:
        parts.append(part)
        if (length := length + len(part)) >= _PIECE_LENGTH:
            break
    return "".join(parts)


def _close(number: int) -> None:
    _streams.pop(number, None)
