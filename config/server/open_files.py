"""Each open page takes a file descriptor, and some systems give a process only 256 of them."""

import logging
import resource
import time
from contextlib import suppress
from typing import Any

logger = logging.getLogger(__name__)

_WANTED = (65_536, 10_240)  # macOS may refuse the first, even where its hard limit is "unlimited".
_SECONDS_BETWEEN_LOG_LINES = 60


def raise_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= allowed:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return


class ShortageLog:
    """Logs that the process is out of file descriptors. Twisted says so only in its own log, which Daphne discards."""

    _quiet_until = 0.0

    def __call__(self, event: dict[str, Any]) -> None:
        ran_out = "EMFILE" in (event.get("log_format") or "") or event.get("acceptError") in ("EMFILE", "ENFILE")
        if ran_out and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES
            logger.error(
                "Out of open files, so new connections are turned away. The limit is %d: raise `ulimit -Hn`, "
                "or the service's LimitNOFILE.",
                resource.getrlimit(resource.RLIMIT_NOFILE)[0],
            )
