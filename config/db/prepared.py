"""Querysets that are compiled once. The ORM takes several times as long to build a query as the database to run it.

It is for the few that run with every duel, every socket or every second.
"""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from functools import cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Expression, QuerySet
from django.db.models.sql import UpdateQuery

Args = TypeVarTuple("Args")
Row = TypeVar("Row")
Update = tuple[QuerySet[Any], dict[str, Any]]  # the rows, and their new values


class _Blank(Expression):
    """Stands for an argument while the query is built."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def prepared(build: Callable[[*Args], QuerySet[Any, Row]]) -> Callable[[*Args], list[Row]]:
    """`build` runs once, so all that varies must be an argument: a number, a text or a time, for a lookup's value.

    With `*args` it runs once for each count of them, so there must be few.
    """

    @cache
    def compile_once(count: int) -> Any:
        rows = build(*map(_Blank, range(count)))  # type: ignore[arg-type]
        compiler = rows.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        return rows, compiler, *compiler.as_sql()

    @wraps(build)
    def run(*args: *Args) -> list[Row]:
        rows, compiler, sql, params = compile_once(len(args))
        rows, compiler, connection = rows.all(), copy(compiler), connections[DEFAULT_DB_ALIAS]
        filled = _filled(params, args, connection)
        compiler.connection, compiler.as_sql = connection, lambda: (sql, filled)
        rows.query.get_compiler = lambda *args, **kwargs: compiler
        return list(rows)

    return run


def prepared_update(build: Callable[[*Args], Update]) -> Callable[[*Args], int]:
    """The same for `QuerySet.update`, on rows that need no join. A column's new value may be of any type."""

    @cache
    def compile_once(count: int) -> Any:
        rows, values = build(*map(_Blank, range(count)))  # type: ignore[arg-type]
        query: Any = rows.query.chain(UpdateQuery)
        query.add_update_values(values)
        fields = {value.place: field for field, _, value in query.values if isinstance(value, _Blank)}
        return fields, *query.get_compiler(DEFAULT_DB_ALIAS).as_sql()

    @wraps(build)
    def run(*args: *Args) -> int:
        (fields, sql, params), connection = compile_once(len(args)), connections[DEFAULT_DB_ALIAS]
        values: list[object] = [*args]
        for place, field in fields.items():
            values[place] = field.get_db_prep_save(values[place], connection)
        with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
            cursor.execute(sql, _filled(params, values, connection))
            return int(cursor.rowcount)

    return run


def _filled(params: Sequence[object], args: Sequence[object], connection: Any) -> list[Any]:
    values = [connection.ops.adapt_datetimefield_value(arg) if isinstance(arg, datetime) else arg for arg in args]
    return [values[each.place] if isinstance(each, _Blank) else each for each in params]
