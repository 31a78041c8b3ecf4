"""The value of every state under perfect play, as a file: built once, checked, and mapped into every process."""

import hashlib
import logging
import math
import mmap
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock

from duels.rules.scoring import BONUS
from duels.solver.build import build
from duels.solver.lattice import Values
from duels.solver.states import SCORES, SHAPE
from duels.solver.winning.endgame import Endgame

logger = logging.getLogger(__name__)

# The file is the values, then their SHA-256. The hash covers the rules too, so changing a box rebuilds it.
_VALUE_BYTES = math.prod(SHAPE) * 4
_RULES = f"{SHAPE} {BONUS} {SCORES.tolist()}".encode()
_unsaved: dict[Path, Values] = {}  # kept in memory while the disk is full


def path() -> Path:
    return Path(settings.DATA_DIR) / "value-table"


def values(on_progress: Callable[[int, int], object] = lambda steps, total: None) -> Values:
    """The solver's table. Building a missing or damaged one takes seconds, so the event loop must not call this."""
    if (solved := _existing()) is None:
        with FileLock(path().with_suffix(".lock")):
            if (solved := _existing()) is None:  # Another process may have built it while this one waited.
                solved = build(on_progress)
                _save_or_keep(solved)
    return solved


@cache
def endgame() -> Endgame:
    return Endgame(values())


def build_in_background() -> None:
    threading.Thread(target=values, name="solver", daemon=True).start()


def load() -> Values | None:
    try:
        status = path().stat()
    except FileNotFoundError:
        return None
    return _map(path(), status.st_ino, status.st_size, status.st_mtime_ns)


def _existing() -> Values | None:
    return _unsaved.get(path()) if (saved := load()) is None else saved


@lru_cache(maxsize=1)
def _map(file: Path, *version: int) -> Values | None:
    """Verify the file and map it into memory. `version` is only a cache key, so that a changed file is read again."""
    with file.open("rb") as opened:
        if os.fstat(opened.fileno()).st_size > _VALUE_BYTES:
            mapped = memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))
            if _digest(mapped[:_VALUE_BYTES]) == mapped[_VALUE_BYTES:]:
                return np.frombuffer(mapped[:_VALUE_BYTES], "<f4").reshape(SHAPE)
    logger.warning("%s is from another version or damaged, and is being built again", file)
    return None


def _save_or_keep(solved: Values) -> None:
    content = solved.astype("<f4", copy=False).data.cast("B")
    draft = path().with_suffix(".draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.write(_digest(content))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path())
    except OSError as error:
        logger.error("Cannot write %s: %s", path(), error.strerror)
        _unsaved[path()] = solved
        with suppress(OSError):
            draft.unlink()


def _digest(content: memoryview) -> bytes:
    digest = hashlib.sha256(_RULES)
    digest.update(content)
    return digest.digest()
