"""The backups in the data folder: one for each run of the timer, and one before each upgrade of a site on SQLite."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from config.operations import Progress, backups, database, rotation, status
from config.operations.rotation import Backup
from config.setup.data_folder import write_atomically


class Taken(NamedTuple):
    path: Path
    rows: int
    deleted: list[Path]


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def take(kind: str, on_progress: Progress) -> Taken:
    """Writes and verifies a backup, and only then deletes those that are no longer kept."""
    folder().mkdir(mode=0o700, exist_ok=True)
    with FileLock(settings.DATA_DIR / "backups.lock"):
        mark = _mark()
        for draft in folder().glob(f".*-{mark}-*.backup.*"):  # A run that was killed has left it.
            draft.unlink()
        found = _marked(mark)
        new = Backup(max((each.number for each in found), default=0) + 1, kind, timezone.now().date())
        path = folder() / f"{new.day}-{kind}-{mark}-{new.number}.backup"
        rows = backups.write(path, on_progress)
        kept = rotation.to_keep([*found, new])
        deleted = sorted(found[each] for each in found.keys() - kept)
        for old in deleted:
            old.unlink(missing_ok=True)
    return Taken(path, rows, deleted)


def _mark() -> str:
    """A random part of each name, which tells this site's backups from any that were copied into the folder.

    It is in the name so that a backup is still deleted in time if it is damaged, or if the secret key has changed.
    """
    path = Path(settings.DATA_DIR) / "backups.mark"
    if not (path.exists() and re.fullmatch(rb"[0-9a-f]{8}", path.read_bytes())):
        write_atomically(path, secrets.token_hex(4).encode())
    return path.read_text()


def _marked(mark: str) -> dict[Backup, Path]:
    name = re.compile(rf"(\d{{4}}-\d\d-\d\d)-({rotation.DAILY}|{rotation.BEFORE_UPGRADE})-{mark}-(\d+)\.backup")
    return {
        Backup(int(parts[3]), parts[2], date.fromisoformat(parts[1])): path
        for path in folder().iterdir()
        if (parts := name.fullmatch(path.name))
    }


def is_due_before_migrating() -> bool:
    return not database.is_postgresql() and database.exists() and database.is_behind()


@contextmanager
def upgrading() -> Iterator[Path]:
    """Yields a backup of the site from before its upgrade. The caller migrates inside the block.

    If the block fails, systemd starts the server again and again on a half-migrated database. Those starts get the
    first one's backup. A new one is needed only if a server has run meanwhile, which the heartbeat shows.
    """
    note = Path(settings.DATA_DIR) / "unfinished-upgrade"
    heartbeat = str(status.last_heartbeat())
    name, _, heartbeat_then = (note.read_text() if note.exists() else "").partition("\n")
    path = folder() / name
    if heartbeat_then != heartbeat or not path.is_file():
        path = take(rotation.BEFORE_UPGRADE, lambda steps, total: None).path
        write_atomically(note, f"{path.name}\n{heartbeat}".encode())
    yield path
    note.unlink()
