"""Querysets that are compiled once. The ORM takes several times as long to build a query as the database to run it.

It is for the few that run with every duel, every socket or every second.
"""

from collections.abc import Callable
from copy import copy
from datetime import datetime
from functools import cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, QuerySet

Args = TypeVarTuple("Args")
Row = TypeVar("Row")


class _Blank(Expression):
    """Stands for an argument while the query is built."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def prepared(build: Callable[[*Args], QuerySet[Any, Row]]) -> Callable[[*Args], list[Row]]:
    """`build` runs once, so all that varies must be an argument: a number, a text or a time, for a lookup's value."""

    @cache
    def compile_once() -> Any:
        rows = build(*map(_Blank, range(build.__code__.co_argcount)))  # type: ignore[arg-type]
        compiler = rows.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        return rows, compiler, *compiler.as_sql()

    @wraps(build)
    def run(*args: *Args) -> list[Row]:
        rows, compiler, sql, params = compile_once()
        rows, compiler, connection = rows.all(), copy(compiler), connections[DEFAULT_DB_ALIAS]
        values = [connection.ops.adapt_datetimefield_value(arg) if isinstance(arg, datetime) else arg for arg in args]
        filled = [values[each.place] if isinstance(each, _Blank) else each for each in params]
        compiler.connection, compiler.as_sql = connection, lambda: (sql, filled)
        rows.query.get_compiler = lambda *args, **kwargs: compiler
        return list(rows)

    return run
