"""Keeps one damaged duel, whose seed or moves cannot be read, from breaking a list or a job for everybody."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

logger = logging.getLogger(__name__)


@contextmanager
def skip_if_damaged(duel_id: str) -> Iterator[None]:
    """Skip the rest of the `with` block if the duel cannot be read, and log that once."""
    try:
        yield
    except (ValueError, RecursionError):
        _report_once(duel_id)


@lru_cache(maxsize=1000)
def _report_once(duel_id: str) -> None:
    logger.error("Duel %s is damaged, and is passed over; `manage.py audit` says how", duel_id)
