"""A backup: a zip with `manifest.json` and each table as lines of JSON, so that it suits either database.

It names the migrations that it was made with. Restoring builds that schema, loads the rows, and migrates on.
"""

import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.duration import duration_iso_string

from config.operations import Progress, database

FORMAT = 1
MANIFEST = "manifest.json"
BATCH = 2000

Migrations = list[tuple[str, str]]
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, ValidationError)


class BadBackup(Exception):
    """The message says what is wrong with the file."""


def write(path: Path, on_progress: Progress) -> int:
    """Returns the number of rows. The file appears whole or not at all, and only its owner can read it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive, database.snapshot():
            migrations = _applied()
            models = _models(migrations)
            tables = {
                name: {"columns": _columns(model), "rows": model._base_manager.count()}
                for name, model in models.items()
            }
            total = sum(table["rows"] for table in tables.values())  # type: ignore[misc]
            manifest = {"format": FORMAT, "site": _site_mark(), "made_at": timezone.now()}
            manifest |= {"migrations": migrations, "tables": tables}
            archive.writestr(MANIFEST, json.dumps(manifest, default=_as_text, indent=1))
            for name, model in models.items():
                rows = model._base_manager.order_by("pk").values_list(*_columns(model)).iterator(BATCH)
                with archive.open(f"{name}.jsonl", "w", force_zip64=True) as file:
                    while batch := list(islice(rows, BATCH)):
                        file.write("".join(json.dumps(row, default=_as_text) + "\n" for row in batch).encode())
                        on_progress(len(batch), total)
        draft.flush()
        os.fsync(draft.fileno())
        finished = Path(f"{draft.name}.whole")
        os.link(draft.name, finished)  # the draft's own name goes with the `with`
        finished.replace(path)
    return total


def is_of_this_site(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(json.loads(archive.read(MANIFEST))["site"] == _site_mark())
    except _DAMAGE:
        return False


def _site_mark() -> str:
    return salted_hmac("backup", "site").hexdigest()[:16]


def check(path: Path) -> None:
    """Every checksum, and that this version knows the schema. It does not touch the database."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            known = MigrationLoader(None).graph.nodes
            if manifest["format"] != FORMAT or any(tuple(each) not in known for each in manifest["migrations"]):
                raise BadBackup("it was made by a newer version of Duelo, so upgrade first")
            if member := archive.testzip():
                raise BadBackup(f"it is damaged, in {member!r}")
    except _DAMAGE:
        raise BadBackup("it is damaged, or is not a backup of Duelo") from None


def restore(path: Path, on_progress: Progress) -> int:
    """Replaces the site in one transaction, so that any failure leaves it as it was. Returns the number of rows."""
    try:
        with zipfile.ZipFile(path) as archive, connection.constraint_checks_disabled(), transaction.atomic():
            manifest = json.loads(archive.read(MANIFEST))
            migrations = [(app, name) for app, name in manifest["migrations"]]
            total: int = sum(table["rows"] for table in manifest["tables"].values())
            _drop_tables()
            _build_schema(migrations)
            models = _models(migrations)
            for name, model in models.items():
                model._base_manager.all()._raw_delete(connection.alias)
                for count in _load(archive, model, **manifest["tables"][name]):
                    on_progress(count, total)
            connection.check_constraints()
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                connection.cursor().execute(statement)
            call_command("migrate", interactive=False, verbosity=0)
    except (*_DAMAGE, IntegrityError, DataError):
        raise BadBackup("its rows are damaged, or do not fit together") from None
    return total


def _load(archive: zipfile.ZipFile, model: type[Model], columns: list[str], rows: int) -> Iterator[int]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    with archive.open(f"{model._meta.db_table}.jsonl") as file:
        while lines := list(islice(file, BATCH)):
            values = (zip(columns, json.loads(line), strict=True) for line in lines)
            batch = [model(**{name: fields[name].to_python(value) for name, value in row}) for row in values]
            model._base_manager.bulk_create(batch)
            rows -= len(batch)
            yield len(batch)
    if rows:
        raise ValueError("rows are missing")


def _applied() -> Migrations:
    loader = MigrationLoader(connection)
    return sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)


def _models(migrations: Migrations) -> dict[str, type[Model]]:
    """By table, as they were after these migrations."""
    then = MigrationLoader(None).project_state(migrations).apps
    return {model._meta.db_table: model for model in then.get_models(include_auto_created=True)}


def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _drop_tables() -> None:
    """Ours, a later version's too, but no others that the database may hold."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    cascade = " CASCADE" if database.is_postgresql() else ""
    for table in connection.introspection.table_names():
        if table.startswith(prefixes):
            connection.cursor().execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _build_schema(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection)
    every = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(None, [step for step in every if (step[0].app_label, step[0].name) in migrations])


def _as_text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}")
