"""The one folder that Duelo writes to."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

SECRET_KEY_FILE = "secret-key"
MOVED_FILE = "uses-postgresql"


def prepare(folder: Path) -> Path:
    """Creates the folder if need be, and checks that it is writable."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from None
    return folder


@cache
def read_secret_key(folder: Path) -> str:
    """The site's key, generated on first use."""
    path = folder / SECRET_KEY_FILE
    try:
        if not path.exists():
            # Linking fails if another process has created the file meanwhile. Both then use that process's key.
            with suppress(FileExistsError), open_atomically(path, put_in_place=os.link) as file:
                file.write(secrets.token_urlsafe(50).encode())
        key = path.read_text().strip()
    except OSError as error:
        raise _unwritable(folder, error) from None
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and it is made again.")
    return key


def current_secret_key(folder: Path) -> Any:
    """Returns the key as a lazy string, because a server may adopt the database's key after the settings are read."""
    read_secret_key(folder)  # Reading it once here makes a bad file stop the start.
    return lazy(read_secret_key, str)(folder)


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_atomically(path) as file:
        file.write(content)


@contextmanager
def open_atomically(path: Path, put_in_place: Callable[[str, Path], None] = os.replace) -> Iterator[IO[bytes]]:
    """Opens a file that only its owner can read. Readers see the old file or the whole new one, even after a crash."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            if hasattr(fcntl, "F_FULLFSYNC"):  # On macOS, `fsync` leaves the data in the drive's own cache.
                with suppress(OSError):  # Network drives do not support it.
                    fcntl.fcntl(draft.fileno(), fcntl.F_FULLFSYNC)
            put_in_place(draft.name, path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def _unwritable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot write to the data folder {folder} ({error.strerror}). Set DUELO_DATA_DIR to another one."
    )
