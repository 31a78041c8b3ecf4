"""The database as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from accounts.models import SiteKey
from config import data_folder, environment

_MIGRATION_LOCK = 0xD0E10


def is_postgresql() -> bool:
    return connection.vendor == "postgresql"


def exists() -> bool:
    if not (is_postgresql() or Path(connection.settings_dict["NAME"]).exists()):
        return False  # connecting would create it
    return SiteKey._meta.db_table in connection.introspection.table_names()


def is_damaged() -> bool:
    """PostgreSQL has tools of its own for that."""
    try:
        return (
            not is_postgresql() and exists() and connection.cursor().execute("PRAGMA quick_check").fetchone() != ("ok",)
        )
    except OperationalError:  # locked, or out of reach
        raise
    except DatabaseError:
        return True


@contextmanager
def set_aside() -> Iterator[None]:
    """Make way for a new SQLite database, and put the old one back if that fails."""
    connection.close()
    files = [Path(f"{connection.settings_dict['NAME']}{suffix}") for suffix in ("", "-wal", "-shm")]
    moved = {file: file.replace(f"{file}.damaged") for file in files if file.exists()}
    try:
        yield
    except BaseException:
        connection.close()
        for file, aside in moved.items():
            aside.replace(file)
        raise


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    """Servers that start together take turns."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if is_postgresql():
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            call_command("migrate", interactive=False, verbosity=0)
        finally:
            connection.close()  # which frees the lock


def adopt_site_key() -> None:
    """Sessions are signed, so every server of a site needs the same key."""
    if environment.SECRET_KEY:
        return
    key = SiteKey.objects.get_or_create(pk=1, defaults={"key": settings.SECRET_KEY})[0].key
    if key != settings.SECRET_KEY:
        data_folder.write_atomically(settings.DATA_DIR / data_folder.SECRET_KEY_FILE, key.encode())
        settings.SECRET_KEY = key


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see one moment, and hold up no move."""
    if connection.in_atomic_block:
        yield
    elif is_postgresql():
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        sqlite: Any = connection
        sqlite.ensure_connection()
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"  # IMMEDIATE would take the write lock
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = usual
