"""Open tables as tiles: each host has one tile, and their other tables unfold beneath it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.safestring import SafeString

from config.live.fragments import fragment
from lobby.admission.obstacles import Candidate, OpenTable, why_cannot_sit


class Stack(NamedTuple):
    """One host's tables, each with its code from `why_cannot_sit`. The first is the one shown on the tile."""

    tables: list[tuple[OpenTable, str]]

    @property
    def first(self) -> OpenTable:
        return self.tables[0][0]

    def render(self, language: str) -> tuple[int, SafeString, tuple[SafeString, ...]]:
        first, *others = (
            fragment("lobby/live/tile.html", language, table=table, obstacle=why, is_folded=number > 0)
            for number, (table, why) in enumerate(self.tables)
        )
        return self.first.host_id, first, tuple(others)


def stacks_of(tables: Iterable[OpenTable], candidate: Candidate) -> list[Stack]:
    """Group tables, given oldest first, by host. Hosts are ordered by their oldest table, so that tiles stay put."""
    by_host = defaultdict(list)
    for table in tables:
        if (why := why_cannot_sit(table, candidate)) != "blocked":
            by_host[table.host_id].append((table, why))
    return [Stack(_best_first(each, candidate)) for each in by_host.values()]


def _best_first(tables: list[tuple[OpenTable, str]], candidate: Candidate) -> list[tuple[OpenTable, str]]:
    """The tables that admit the viewer come first, and among those the newest.

    The host and logged-out viewers see the highest strength limit first, because no limit applies to the host and a
    logged-out viewer's strength is unknown.
    """

    def rank(entry: tuple[OpenTable, str]) -> float:
        table, why = entry
        if why == "own" or candidate.strength is None:
            return -math.inf if table.terms.max_strength is None else -table.terms.max_strength
        if why not in ("", "too_many_cards"):  # Too many unfinished cards bar every table alike.
            return 2
        return candidate.id in table.at_limit_with  # "Play" would only offer a new, casual table.

    newest_first = tables[::-1]
    return sorted(newest_first, key=rank)


def nearest(stacks: list[Stack], count: int, strength: int) -> list[Stack]:
    """Pick `count` stacks, keeping their order. Prefer the viewer's own, then joinable ones, then similar strength."""

    def distance(stack: Stack) -> tuple[bool, bool, int]:
        obstacles = [why for _, why in stack.tables]
        return "own" not in obstacles, all(obstacles), abs(stack.first.host.strength - strength)

    chosen = {stack.first.id for stack in heapq.nsmallest(count, stacks, key=distance)}
    return [stack for stack in stacks if stack.first.id in chosen]
