"""Only a database that is empty or Duelo's is used. The check is on connecting, so that no command can go round it."""

from typing import Any

from django.apps import apps
from django.core.management.base import CommandError
from django.db import DEFAULT_DB_ALIAS
from django.db.backends.base.base import BaseDatabaseWrapper

# Other projects have an `accounts_user` too. The first three come in one transaction, and any three are enough.
_MARKS = {"accounts_sitekey", "accounts_ratingchange", "accounts_suspicion", "duels_pulse", "lobby_rematch"}
_ENOUGH_MARKS = 3
# What a first migration may have made before any of those.
_FIRST_APPS = {"contenttypes", "auth", "sessions"}
_FIRST_TABLES = {"django_migrations", "django_content_type", "django_session"}
_FIRST_TABLES |= {"auth_permission", "auth_group", "auth_group_permissions"}
_TABLES_OF_EXTENSIONS = """
    SELECT relname FROM pg_class JOIN pg_depend ON objid = pg_class.oid
    WHERE classid = 'pg_class'::regclass AND deptype = 'e'
"""

_accepted: set[str] = set()  # Every request connects anew, and one look is enough for a process.


def on_connecting(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    if connection.alias != DEFAULT_DB_ALIAS:  # Django creates a test database through another.
        return
    try:
        _refuse_if_foreign(connection)
        if connection.vendor == "sqlite":
            with connection.wrap_database_errors:  # This writes to the file, so it comes after the check.
                connection.connection.execute("PRAGMA journal_mode=WAL")
    except BaseException:
        connection.close()
        raise


def describe(connection: BaseDatabaseWrapper) -> str:
    """The database, for an operator to recognise. It has no password in it."""
    if connection.vendor == "sqlite":
        return f"the SQLite database {connection.settings_dict['NAME']}"
    connection.ensure_connection()
    server = connection.connection.info
    return f"the PostgreSQL database {server.dbname} at {server.host}:{server.port}"


def strange_apps(connection: BaseDatabaseWrapper) -> list[str]:
    """The Django apps that have migrated this database, and that this version does not have."""
    return sorted(_migrated_apps(connection) - {app.label for app in apps.get_app_configs()})


def _refuse_if_foreign(connection: BaseDatabaseWrapper) -> None:
    name = str(connection.settings_dict["NAME"])
    if name in _accepted:
        return
    # The marks are read last, since another server may be making them just now.
    if not (_is_unused(connection) or len(_MARKS & _tables(connection)) >= _ENOUGH_MARKS):
        tables = _tables(connection)
        examples = ", ".join(map(repr, sorted(tables - _FIRST_TABLES or tables)[:3]))
        raise CommandError(
            f"Cannot use {describe(connection)}: it is neither empty nor Duelo's (it has {examples}). "
            "Nothing was changed. Check DATABASE_URL and DUELO_DATA_DIR."
        )
    _accepted.add(name)


def _is_unused(connection: BaseDatabaseWrapper) -> bool:
    """Whether it is empty, or its first migration stopped before any table of Duelo's own."""
    tables = _tables(connection)
    if not (tables <= _FIRST_TABLES and _migrated_apps(connection) <= _FIRST_APPS):
        return False
    return "django_session" not in tables or not _column(connection, "SELECT 1 FROM django_session LIMIT 1")


def _tables(connection: BaseDatabaseWrapper) -> set[str]:
    tables = set(connection.introspection.table_names())
    # Some hosts put extensions into every new database.
    return tables - _column(connection, _TABLES_OF_EXTENSIONS) if connection.vendor == "postgresql" else tables


def _migrated_apps(connection: BaseDatabaseWrapper) -> set[str]:
    has_history = "django_migrations" in connection.introspection.table_names()
    return _column(connection, "SELECT app FROM django_migrations") if has_history else set()


def _column(connection: BaseDatabaseWrapper, query: str) -> set[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return {value for (value,) in cursor.fetchall()}
