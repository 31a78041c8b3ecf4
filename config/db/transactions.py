"""The transaction behind every write that touches more than one row."""

import logging
import random
import time
import zlib
from collections.abc import Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from django import db
from django.db import transaction

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

ATTEMPTS = 3
# PostgreSQL's codes for a deadlock, and for a unique value that another transaction has just taken.
_COLLISIONS = ("40P01", "23505")


def retried_transaction(write: Callable[P, T]) -> Callable[P, T]:
    """Like `transaction.atomic`, but retries after a deadlock or a race for a unique value.

    Only the outermost transaction can retry. This is a safety net: taking locks in order prevents most collisions.
    """

    @wraps(write)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(0 if db.connection.in_atomic_block else ATTEMPTS - 1):
            committed: list[bool] = []
            try:
                with transaction.atomic():
                    transaction.on_commit(partial(committed.append, True))
                    return write(*args, **kwargs)
            except db.Error as error:
                if committed or getattr(error.__cause__, "sqlstate", None) not in _COLLISIONS:
                    raise
                logger.warning("%s is tried again after %s", write.__qualname__, cause_of(error))
                time.sleep(random.uniform(0, 0.05))
        with transaction.atomic():
            return write(*args, **kwargs)

    return wrapper


def cause_of(error: db.Error) -> str:
    """Describes an error for the log by its class and first line. Its later lines can quote secret rows."""
    return f"{type(error.__cause__ or error).__name__}: {str(error).partition(chr(10))[0]}"


def take_advisory_lock(name: str) -> None:
    """Locks this name until the transaction ends. To avoid deadlocks, call it before taking any row lock."""
    if db.connection.vendor == "postgresql":  # SQLite allows only one writer at a time anyway.
        with db.connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
