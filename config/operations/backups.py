"""A backup: a zip with `manifest.json` and each table as lines of JSON, so that it suits either database.

It names the migrations that it was made with. Restoring builds that schema, loads the rows, and migrates on.
"""

import json
import os
import zipfile
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.crypto import salted_hmac

from config.operations import CannotRestore, Progress, database, own_tables, rows
from config.operations.own_tables import Migrations, models_after
from config.setup import site_user
from config.setup.data_folder import open_atomically, write_atomically

FORMAT = 1
MANIFEST = "manifest.json"
_LAST_MADE_FILE = "last-backup"

# Reading a damaged file can raise any of these.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, ValidationError)


def write(path: Path, on_progress: Progress, rights: Callable[[], AbstractContextManager[None]] = nullcontext) -> int:
    """Writes a backup and returns the number of rows. The file appears only once it has been read back whole.

    `rights` is in force while the file is made and put in place, but not while the database is read.
    """
    with rights(), open_atomically(path) as file:
        site_user.give_to_owner_of(path.parent, file.fileno())
        with site_user.as_site():
            total = _dump(file, on_progress)
            _verify(file)
    with suppress(OSError):  # A backup to another disk is good even if the data folder's disk is full.
        write_atomically(settings.DATA_DIR / _LAST_MADE_FILE, timezone.now().isoformat().encode())
    return total


def last_made_at() -> datetime | None:
    with suppress(OSError, ValueError):
        return datetime.fromisoformat((settings.DATA_DIR / _LAST_MADE_FILE).read_text())
    return None


def _dump(out: IO[bytes], on_progress: Progress) -> int:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive, database.snapshot():
        migrations = own_tables.applied_migrations()
        models = models_after(migrations)
        tables = {
            name: {"columns": rows.columns_of(model), "rows": model._base_manager.count()}
            for name, model in models.items()
        }
        total = sum(table["rows"] for table in tables.values())  # type: ignore[misc]
        manifest = {"format": FORMAT, "site": _site_fingerprint(), "made_at": timezone.now().isoformat()}
        manifest |= {"migrations": migrations, "tables": tables}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for name, model in models.items():
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as file:
                for count in rows.dump(model, file):
                    on_progress(count, total)
    return total


def _verify(file: IO[bytes]) -> None:
    """Reads every row back, and compares each table with the manifest. Reading also checks the zip's checksums."""
    file.flush()
    os.fsync(file.fileno())
    if hasattr(os, "posix_fadvise"):  # Without this, the rows would come from memory and not from the disk.
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    try:
        with zipfile.ZipFile(file) as archive:
            for name, table in json.loads(archive.read(MANIFEST))["tables"].items():
                with archive.open(f"{name}.jsonl") as lines:
                    whole = sum(len(json.loads(line)) == len(table["columns"]) for line in lines)
                if whole != table["rows"]:
                    raise CannotRestore(f"{name} has {whole} rows, and should have {table['rows']}")
    except _DAMAGE:
        raise CannotRestore("it is damaged") from None


def is_of_this_site(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(json.loads(archive.read(MANIFEST))["site"] == _site_fingerprint())
    except _DAMAGE:
        return False


def _site_fingerprint() -> str:
    return salted_hmac("backup", "site").hexdigest()[:16]


def check(backup: IO[bytes]) -> None:
    """Verifies the checksums, and that this version knows the backup's migrations. It does not touch the database."""
    try:
        with zipfile.ZipFile(backup) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            known = MigrationLoader(None).graph.nodes
            if manifest["format"] != FORMAT or any(tuple(each) not in known for each in manifest["migrations"]):
                raise CannotRestore("it was made by a newer version of Duelo, so upgrade first")
            if member := archive.testzip():
                raise CannotRestore(f"it is damaged, in {member!r}")
    except _DAMAGE:
        raise CannotRestore("it is damaged, or is not a backup of Duelo") from None


def restore(backup: IO[bytes], on_progress: Progress) -> int:
    """Replaces the site in one transaction, so that any failure leaves it as it was. Returns the number of rows."""
    try:
        with (
            zipfile.ZipFile(backup) as archive,
            connection.constraint_checks_disabled(),
            transaction.atomic(),
            own_tables.replacing(),
        ):
            manifest = json.loads(archive.read(MANIFEST))
            migrations = [(app, name) for app, name in manifest["migrations"]]
            total: int = sum(table["rows"] for table in manifest["tables"].values())
            _build_schema(migrations)
            models = models_after(migrations)
            for model in models.values():
                connection.cursor().execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            for name, model in models.items():
                table, loaded = manifest["tables"][name], 0
                with archive.open(f"{name}.jsonl") as file:
                    for count in rows.load(model, table["columns"], file):
                        loaded += count
                        on_progress(count, total)
                if loaded != table["rows"]:
                    raise CannotRestore(f"{name} has {loaded} rows, and should have {table['rows']}")
            rows.check_references(list(models.values()))
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                connection.cursor().execute(statement)
            database.apply_migrations()
    except (*_DAMAGE, IntegrityError, DataError):
        raise CannotRestore("its rows are damaged, or do not fit together") from None
    return total


def _build_schema(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection, database.after_each_migration)
    every = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(None, [step for step in every if (step[0].app_label, step[0].name) in migrations])
