"""Open tables as tiles: a host's newest has one, and their others unfold beneath it."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.safestring import SafeString

from accounts.live.fragments import fragment
from lobby.obstacles import OpenTable, Seeker, obstacle


class Stack(NamedTuple):
    """One host's tables, the newest first, each with what keeps the viewer from it."""

    tables: list[tuple[OpenTable, str]]

    @property
    def newest(self) -> OpenTable:
        return self.tables[0][0]

    def drawn(self, language: str) -> tuple[int, SafeString, tuple[SafeString, ...]]:
        first, *others = (
            fragment("lobby/tile.html", language, table=table, obstacle=why, is_folded=number > 0)
            for number, (table, why) in enumerate(self.tables)
        )
        return self.newest.host_id, first, tuple(others)


def stacks_of(tables: Iterable[OpenTable], seeker: Seeker) -> list[Stack]:
    """`tables` has the oldest first. A host keeps the place of their oldest, so that tiles do not jump about."""
    by_host = defaultdict(list)
    for table in tables:
        if (why := obstacle(table, seeker)) != "blocked":
            by_host[table.host_id].append((table, why))
    return [Stack(each[::-1]) for each in by_host.values()]


def nearest(stacks: list[Stack], count: int, strength: int) -> list[Stack]:
    """The viewer's own first, then those with a seat for them, by strength. They keep their order."""

    def distance(stack: Stack) -> tuple[bool, bool, int]:
        obstacles = [why for _, why in stack.tables]
        return "own" not in obstacles, all(obstacles), abs(stack.newest.host.strength - strength)

    chosen = {stack.newest.id for stack in heapq.nsmallest(count, stacks, key=distance)}
    return [stack for stack in stacks if stack.newest.id in chosen]
