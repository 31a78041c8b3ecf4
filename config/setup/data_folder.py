"""The one folder that Duelo writes to."""

import fcntl
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

SECRET_KEY_FILE = "secret-key"
MOVED_FILE = "uses-postgresql"


def prepare(folder: Path) -> Path:
    """Create the folder if need be, and make sure that it takes files."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from None
    return folder


def secret_key(folder: Path) -> str:
    """The site's key, generated on first use."""
    path = folder / SECRET_KEY_FILE
    try:
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    except OSError as error:
        raise _unwritable(folder, error) from None
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and it is made again.")
    return key


def current_secret_key(folder: Path) -> Any:
    """A text that follows the file, since a server adopts the database's key only after the settings are read."""
    read_secret_key(folder)  # Trouble with the file stops the start.
    return lazy(read_secret_key, str)(folder)


read_secret_key = cache(secret_key)


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one, even after a crash."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(path, content)
    draft.replace(path)


def flush_to_disk(file: IO[bytes]) -> None:
    """On macOS, `fsync` leaves the data in the drive's own cache, where a power cut loses it."""
    file.flush()
    os.fsync(file.fileno())
    if hasattr(fcntl, "F_FULLFSYNC"):
        with suppress(OSError):  # Network drives do not have it.
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def _create_once(path: Path, content: str) -> None:
    draft = _draft(path, content.encode())
    try:
        os.link(draft, path)  # fails if another process was first, and then both use its key
    except FileExistsError:
        pass
    finally:
        draft.unlink()


def _draft(path: Path, content: bytes) -> Path:
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        file.write(content)
        flush_to_disk(file)
    return Path(file.name)


def _unwritable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot write to the data folder {folder} ({error.strerror}). Set DUELO_DATA_DIR to another one."
    )
