"""The threads on which sockets and jobs use the database.

Channels' own `database_sync_to_async` opens and closes a connection for every call, and has one thread for
everything. These keep their connections, and a slow job cannot hold up a move.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django import db

P = ParamSpec("P")
T = TypeVar("T")


class DatabaseThread:
    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def call() -> T:
            try:
                return function(*args, **kwargs)
            except db.Error:
                db.connection.close()  # The connection may be dead. The next call opens another.
                raise

        try:
            answer = asyncio.get_running_loop().run_in_executor(self._executor, call)
        except RuntimeError as error:
            if "shutdown" in str(error):  # Under `runserver` the loop's thread outlives the main one for a moment.
                raise asyncio.CancelledError from None
            raise
        return await answer


moves = DatabaseThread("moves")
reads = DatabaseThread("reads")
lists = DatabaseThread("lists")
programs = DatabaseThread("programs")
jobs = DatabaseThread("jobs")
slow_jobs = DatabaseThread("slow-jobs")
reviews = DatabaseThread("reviews")  # for jobs that wait for the background process
