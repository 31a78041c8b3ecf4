"""A backup: a zip with `manifest.json` and each table as lines of JSON, so that it suits either database.

It names the migrations that it was made with. Restoring builds that schema, loads the rows, and migrates on.
"""

import json
import zipfile
import zlib
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.crypto import salted_hmac

from config.operations import CannotRestore, Progress, database, own_tables, rows
from config.operations.own_tables import Migrations, models_after
from config.setup.data_folder import open_atomically

FORMAT = 1
MANIFEST = "manifest.json"

# Reading a damaged file can raise any of these.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, ValidationError)


def write(path: Path, on_progress: Progress) -> int:
    """Writes a backup, and returns the number of rows. The file appears whole or not at all."""
    with open_atomically(path) as out, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive, database.snapshot():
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


def is_of_this_site(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(json.loads(archive.read(MANIFEST))["site"] == _site_fingerprint())
    except _DAMAGE:
        return False


def _site_fingerprint() -> str:
    return salted_hmac("backup", "site").hexdigest()[:16]


def check(path: Path) -> None:
    """Verifies the checksums, and that this version knows the backup's migrations. It does not touch the database."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            known = MigrationLoader(None).graph.nodes
            if manifest["format"] != FORMAT or any(tuple(each) not in known for each in manifest["migrations"]):
                raise CannotRestore("it was made by a newer version of Duelo, so upgrade first")
            if member := archive.testzip():
                raise CannotRestore(f"it is damaged, in {member!r}")
    except _DAMAGE:
        raise CannotRestore("it is damaged, or is not a backup of Duelo") from None


def restore(path: Path, on_progress: Progress) -> int:
    """Replaces the site in one transaction, so that any failure leaves it as it was. Returns the number of rows."""
    try:
        with (
            zipfile.ZipFile(path) as archive,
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
