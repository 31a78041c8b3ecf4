"""Checks, migrates and takes snapshots of the database as a whole."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.commands.migrate import Command as MigrateCommand
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from config.db.transactions import take_advisory_lock
from config.models import SiteKey
from config.operations import ownership
from config.setup import data_folder, environment


def is_postgresql() -> bool:
    return connection.vendor == "postgresql"


def exists() -> bool:
    ownership.refuse_if_moved(connection.vendor)
    if not (is_postgresql() or Path(connection.settings_dict["NAME"]).exists()):
        return False  # connecting would create it
    return SiteKey._meta.db_table in connection.introspection.table_names()


def is_damaged() -> bool:
    """Whether the SQLite file is corrupt. PostgreSQL is not checked, since it has its own tools for that."""
    try:
        return (
            not is_postgresql() and exists() and connection.cursor().execute("PRAGMA quick_check").fetchone() != ("ok",)
        )
    except OperationalError:  # The file is locked or cannot be opened, which is not damage.
        raise
    except DatabaseError:
        return True


@contextmanager
def set_aside() -> Iterator[None]:
    """Renames the SQLite files to make room for a new database, and puts them back if the block fails."""
    connection.close()
    files = [Path(f"{connection.settings_dict['NAME']}{suffix}") for suffix in ("", "-wal", "-shm")]
    endings = (f".damaged{f'-{number}' if number > 1 else ''}" for number in count(1))
    ending = next(each for each in endings if not Path(f"{files[0]}{each}").exists())  # An earlier one is kept too.
    moved = {file: file.replace(f"{file}{ending}") for file in files if file.exists()}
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


def migrate(around: Callable[[], AbstractContextManager[None]] = nullcontext) -> None:
    """Migrates under a lock, so that servers which start together do it one after another. `around` is under it too."""
    # The lock belongs to a transaction, because a pooler would keep a session's lock after the client has left.
    transacting = transaction.atomic() if is_postgresql() else nullcontext()
    with FileLock(settings.DATA_DIR / "migrate.lock"), closing(connection), transacting:
        take_advisory_lock("migrating")
        with around():
            apply_migrations()


def apply_migrations() -> None:
    """Runs `migrate` in a way that also works inside one transaction."""
    command: Any = MigrateCommand()
    command.migration_progress_callback = after_each_migration
    call_command(command, interactive=False, verbosity=0)


def after_each_migration(action: str, *about: Any) -> None:
    """Runs the deferred constraint checks. PostgreSQL refuses to alter a table while any are pending."""
    if action == "apply_success" and is_postgresql():
        connection.check_constraints()


def adopt_site_key() -> None:
    """Switches to the secret key in the database, or stores ours there. All servers must sign sessions alike."""
    if environment.SECRET_KEY:
        return
    key = SiteKey.objects.get_or_create(pk=1, defaults={"key": str(settings.SECRET_KEY)})[0].key
    if key != settings.SECRET_KEY:
        data_folder.write_atomically(settings.DATA_DIR / data_folder.SECRET_KEY_FILE, key.encode())
        data_folder.read_secret_key.cache_clear()


@contextmanager
def snapshot() -> Iterator[None]:
    """Makes all queries in the block see the database as of one moment, without blocking any writer."""
    if connection.in_atomic_block:
        yield
    elif is_postgresql():
        # The settings are copied, since threads share them. Server-side cursors keep a long table out of memory.
        shared = connection.settings_dict
        connection.settings_dict = shared | {"DISABLE_SERVER_SIDE_CURSORS": False}
        try:
            with transaction.atomic():
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        finally:
            connection.settings_dict = shared
    else:
        sqlite: Any = connection
        sqlite.ensure_connection()
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"  # IMMEDIATE would take the write lock
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = usual
