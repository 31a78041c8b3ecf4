from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest

Row = TypeVar("Row")
LAST_PAGE = 100_000
_ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Page(Generic[Row]):
    """One page of a list. Unlike Django's paginator it never counts the rows, so long lists stay quick."""

    items: list[Row]
    number: int
    offset: int
    has_next: bool

    @property
    def next_number(self) -> int | None:
        return self.number + 1 if self.has_next else None

    @staticmethod
    def of(rows: QuerySet[Any, Row] | list[Row], request: HttpRequest, size: int) -> "Page[Row]":
        return Page.numbered(rows, page_number(request), size)

    @staticmethod
    def numbered(rows: QuerySet[Any, Row] | list[Row], number: int, size: int) -> "Page[Row]":
        offset = (number - 1) * size
        items = list(rows[offset : offset + size + 1])
        return Page(items[:size], number, offset, has_next=len(items) > size)

    @staticmethod
    def by_counts(
        counts: Mapping[int, int], rows_from: Callable[[int], QuerySet[Any, Row]], number: int, size: int
    ) -> "Page[Row]":
        """A page of rows that are sorted by a value, highest first, without a large OFFSET.

        `counts` says how many rows have each value, and `rows_from(value)` returns the rows from that value down.
        """
        offset = to_skip = (number - 1) * size
        for group, count in sorted(counts.items(), reverse=True):
            if to_skip < count:
                items = list(rows_from(group)[to_skip : to_skip + size + 1])
                return Page(items[:size], number, offset, has_next=len(items) > size)
            to_skip -= count
        return Page([], number, offset, has_next=False)


def in_batches(rows: QuerySet[Any, Row]) -> Iterator[Row]:
    """Yields the rows, a batch at a time. Unlike `QuerySet.iterator`, it keeps no database cursor open.

    The rows are those that matched at the start, each as it is when its batch is read.
    """
    keys = list(rows.values_list("pk", flat=True))
    rows = rows.all()
    rows.query.clear_where()  # Otherwise the database might apply the whole filter again for every batch.
    for start in range(0, len(keys), _ROWS_AT_ONCE):
        yield from list(rows.filter(pk__in=keys[start : start + _ROWS_AT_ONCE]))


def page_number(request: HttpRequest) -> int:
    try:
        return min(max(int(request.GET.get("page", "1")), 1), LAST_PAGE)
    except ValueError:
        return 1
