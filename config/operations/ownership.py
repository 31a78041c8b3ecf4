"""Refuses a database that is neither empty nor Duelo's. The check runs on connecting, so no command can skip it."""

from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from config.setup import data_folder

# Any three of these identify Duelo's database, and one migration makes the first three. `accounts_user` is too common.
_DUELO_TABLES = {"accounts_sitekey", "accounts_ratingchange", "accounts_suspicion", "duels_pulse", "duels_result"}
_DUELO_TABLES_NEEDED = 3
# An interrupted first `migrate` may have made only these apps' tables.
_FIRST_APPS = {"contenttypes", "auth", "sessions"}
_FIRST_TABLES = {"django_migrations", "django_content_type", "django_session"}
_FIRST_TABLES |= {"auth_permission", "auth_group", "auth_group_permissions"}
_TABLES_OF_EXTENSIONS = """
    SELECT relname FROM pg_class JOIN pg_depend ON objid = pg_class.oid
    WHERE classid = 'pg_class'::regclass AND deptype = 'e'
"""

_accepted: set[str] = set()  # The databases that have passed. Each process checks only once.


def on_connecting(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    if connection.alias != DEFAULT_DB_ALIAS:  # Django creates a test database through another.
        return
    try:
        _check_once(connection)
        if connection.vendor == "sqlite":
            with connection.wrap_database_errors:  # This writes to the file, so it comes after the check.
                connection.connection.execute("PRAGMA journal_mode=WAL")
    except BaseException:
        connection.close()
        raise


def describe(connection: BaseDatabaseWrapper) -> str:
    """Names the database in a message for the operator, without its password."""
    if connection.vendor == "sqlite":
        return f"the SQLite database {connection.settings_dict['NAME']}"
    connection.ensure_connection()
    server = connection.connection.info
    return f"the PostgreSQL database {server.dbname} at {server.host}:{server.port}"


def refuse_if_moved(vendor: str) -> None:
    """Refuses SQLite once the site has moved to PostgreSQL. Otherwise `backup` could save the stale SQLite file."""
    marker = settings.DATA_DIR / data_folder.MOVED_FILE
    if vendor == "sqlite" and marker.exists():
        raise CommandError(
            "This site has moved to PostgreSQL, but DATABASE_URL is not set. Nothing was changed. "
            "Set it, in single quotes, since the shell drops a bare value that has an &. "
            f"To go back to SQLite, delete {marker}."
        )


def remember_postgresql(connection: BaseDatabaseWrapper) -> None:
    marker = settings.DATA_DIR / data_folder.MOVED_FILE
    if connection.vendor == "postgresql" and not marker.exists():
        data_folder.write_atomically(marker, b"This site's data is in PostgreSQL, so commands need DATABASE_URL.\n")


def after_migrating(using: str, **signal: Any) -> None:
    """Records a move to PostgreSQL. It waits for the commit, because after a failed restore the site has not moved."""
    transaction.on_commit(lambda: remember_postgresql(connections[using]), using)


def _check_once(connection: BaseDatabaseWrapper) -> None:
    name = str(connection.settings_dict["NAME"])
    if name in _accepted:
        return
    refuse_if_moved(connection.vendor)
    if not _is_unused(connection):
        found = tables(connection)  # They are read again, since another server may be making them just now.
        if len(_DUELO_TABLES & found) < _DUELO_TABLES_NEEDED:
            examples = ", ".join(map(repr, sorted(found - _FIRST_TABLES or found)[:3]))
            raise CommandError(
                f"Cannot use {describe(connection)}: it is neither empty nor Duelo's (it has {examples}). "
                "Nothing was changed. Check DATABASE_URL and DUELO_DATA_DIR."
            )
        remember_postgresql(connection)
    _accepted.add(name)


def _is_unused(connection: BaseDatabaseWrapper) -> bool:
    """Whether it is empty, or its first migration stopped before any table of Duelo's own."""
    found = tables(connection)
    if not found <= _FIRST_TABLES:
        return False
    if "django_migrations" in found and not _column(connection, "SELECT app FROM django_migrations") <= _FIRST_APPS:
        return False
    return "django_session" not in found or not _column(connection, "SELECT 1 FROM django_session LIMIT 1")


def tables(connection: BaseDatabaseWrapper) -> set[str]:
    found = set(connection.introspection.table_names())
    # Some hosts put extensions into every new database.
    return found - _column(connection, _TABLES_OF_EXTENSIONS) if connection.vendor == "postgresql" else found


def _column(connection: BaseDatabaseWrapper, query: str) -> set[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return {value for (value,) in cursor.fetchall()}
