"""Tells the site's tables from those that an operator keeps beside them, so that `restore` drops only the site's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, InternalError, ProgrammingError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from config.operations import CannotRestore, database, ownership

Migrations = list[tuple[str, str]]

_FOREIGN_KEYS_INTO = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
    WHERE contype = 'f' AND conparentid = 0
    AND confrelid = ANY(%(tables)s::regclass[]) AND NOT conrelid = ANY(%(tables)s::regclass[])
"""


def applied_migrations() -> Migrations:
    loader = MigrationLoader(connection)
    return sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)


def unknown_migrations() -> Migrations:
    """The applied migrations of a later version or another project. We cannot tell which tables they made."""
    loader = MigrationLoader(connection)
    return sorted(loader.applied_migrations.keys() - loader.graph.nodes.keys())


def models_after(migrations: Migrations) -> dict[str, type[Model]]:
    """The models by the names of their tables, as these migrations left them."""
    historical_apps = MigrationLoader(None).project_state(migrations).apps
    models = historical_apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def operator_tables() -> list[str]:
    return sorted(ownership.tables(connection) - _site_tables())


def added_columns() -> list[str]:
    """The columns that an operator has added to the site's tables, each as `table.column`."""
    found, added = ownership.tables(connection), []
    for table, model in models_after(applied_migrations()).items():
        columns = connection.introspection.get_table_description(connection.cursor(), table) if table in found else []
        known = {field.column for field in model._meta.local_concrete_fields}
        added += [f"{table}.{column.name}" for column in columns if column.name not in known]
    return sorted(added)


def _site_tables() -> set[str]:
    made = {*models_after(applied_migrations()), MigrationRecorder.Migration._meta.db_table}
    return made & ownership.tables(connection)


@contextmanager
def replacing() -> Iterator[None]:
    """Drops the site's tables, for the caller to build again. It needs a transaction.

    The operator's tables may have foreign keys to the site's. Those are put aside meanwhile, and must hold afterwards.
    """
    if columns := added_columns():
        raise CannotRestore(f"your column {columns[0]} would be lost. Move it to a table of your own first")
    tables = [connection.ops.quote_name(table) for table in _site_tables()]
    with (_replacing_on_postgresql if database.is_postgresql() else _replacing_on_sqlite)(tables):
        yield


@contextmanager
def _replacing_on_postgresql(tables: list[str]) -> Iterator[None]:
    cursor = connection.cursor()
    cursor.execute(_FOREIGN_KEYS_INTO, {"tables": tables})
    foreign_keys = cursor.fetchall()
    for table, name, _ in foreign_keys:
        cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    try:
        if tables:
            cursor.execute(f"DROP TABLE {', '.join(tables)}")  # With CASCADE it would take the operator's views too.
    except InternalError as error:
        cause = str(error).partition("DETAIL:")[2].strip().partition("\n")[0] or str(error)
        raise CannotRestore(f"your {cause}. Drop it first, and create it again afterwards") from None
    yield
    for table, name, definition in foreign_keys:
        try:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
        except (IntegrityError, ProgrammingError):
            raise _refers_to_a_missing_row(table) from None


@contextmanager
def _replacing_on_sqlite(tables: list[str]) -> Iterator[None]:
    sqlite: Any = connection
    check = sqlite.check_constraints
    for table in tables:
        connection.cursor().execute(f"DROP TABLE {table}")
    others = ownership.tables(connection)  # Only the operator's are left.

    def check_site_tables(table_names: list[str] | None = None) -> None:
        check(table_names or sorted(ownership.tables(connection) - others))

    # After each migration Django checks every foreign key in the file, while the site's tables are still empty.
    sqlite.check_constraints = check_site_tables
    try:
        yield
    finally:
        del sqlite.check_constraints
    for table in sorted(others):
        try:
            check([table])
        except IntegrityError:
            raise _refers_to_a_missing_row(table) from None


def _refers_to_a_missing_row(table: str) -> CannotRestore:
    return CannotRestore(
        f"your table {table} refers to a row that the backup does not have. Remove that reference first"
    )
