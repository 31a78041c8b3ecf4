"""Open tables as tiles: each host has one tile, and their other tables unfold beneath it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.safestring import SafeString

from config.live.fragments import fragment
from lobby.admission.obstacles import OpenTable, Seeker, obstacle


class Stack(NamedTuple):
    """One host's tables, the one on the tile first, each with what keeps the viewer from it."""

    tables: list[tuple[OpenTable, str]]

    @property
    def first(self) -> OpenTable:
        return self.tables[0][0]

    def drawn(self, language: str) -> tuple[int, SafeString, tuple[SafeString, ...]]:
        first, *others = (
            fragment("lobby/live/tile.html", language, table=table, obstacle=why, is_folded=number > 0)
            for number, (table, why) in enumerate(self.tables)
        )
        return self.first.host_id, first, tuple(others)


def stacks_of(tables: Iterable[OpenTable], seeker: Seeker) -> list[Stack]:
    """`tables` has the oldest first. A host keeps the place of their oldest, so that tiles do not jump about."""
    by_host = defaultdict(list)
    for table in tables:
        if (why := obstacle(table, seeker)) != "blocked":
            by_host[table.host_id].append((table, why))
    return [Stack(_best_first(each, seeker)) for each in by_host.values()]


def _best_first(tables: list[tuple[OpenTable, str]], seeker: Seeker) -> list[tuple[OpenTable, str]]:
    """The tables that admit the viewer come first, and among those the newest.

    No limit applies to the host, and the strength of somebody who is logged out is unknown. So they see the highest
    limit first.
    """

    def rank(entry: tuple[OpenTable, str]) -> float:
        table, why = entry
        if why == "own" or seeker.strength is None:
            return -math.inf if table.terms.max_strength is None else -table.terms.max_strength
        if why not in ("", "too_many_cards"):  # Too many unfinished cards bar every table alike.
            return 2
        return seeker.id in table.at_limit_with  # "Play" would only offer a new, casual table.

    newest_first = tables[::-1]
    return sorted(newest_first, key=rank)


def nearest(stacks: list[Stack], count: int, strength: int) -> list[Stack]:
    """The viewer's own first, then those with a seat for them, by strength. They keep their order."""

    def distance(stack: Stack) -> tuple[bool, bool, int]:
        obstacles = [why for _, why in stack.tables]
        return "own" not in obstacles, all(obstacles), abs(stack.first.host.strength - strength)

    chosen = {stack.first.id for stack in heapq.nsmallest(count, stacks, key=distance)}
    return [stack for stack in stacks if stack.first.id in chosen]
