"""Open tables as tiles: each host has one tile, and their other tables unfold beneath it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import fragment
from lobby.admission.obstacles import Candidate, OpenTable, why_cannot_sit

# One host's tables, each with its code from `why_cannot_sit`. The first is the one shown on the tile.
Stack = list[tuple[OpenTable, str]]


def render_stack(host_id: int, stack: Stack, language: str) -> tuple[int, Badge, SafeString, tuple[SafeString, ...]]:
    first, *others = (
        fragment("lobby/live/tile.html", language, table=table, obstacle=why, is_folded=number > 0)
        for number, (table, why) in enumerate(stack)
    )
    return host_id, stack[0][0].host, first, tuple(others)


def stacks_of(tables: Iterable[OpenTable], candidate: Candidate) -> dict[int, Stack]:
    """Group tables, given oldest first, by host. Hosts are ordered by their oldest table, so that tiles stay put."""
    by_host = defaultdict(list)
    for table in tables:
        if (why := why_cannot_sit(table, candidate)) != "blocked":
            by_host[table.host_id].append((table, why))
    return {host_id: _best_first(stack, candidate) for host_id, stack in by_host.items()}


def _best_first(stack: Stack, candidate: Candidate) -> Stack:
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

    newest_first = stack[::-1]
    return sorted(newest_first, key=rank)


def can_be_joined(stack: Stack) -> bool:
    return not all(obstacle for _table, obstacle in stack)


def nearest(stacks: dict[int, Stack], count: int, strength: int) -> dict[int, Stack]:
    """Pick `count` stacks, keeping their order. Prefer the viewer's own, then joinable ones, then similar strength."""

    def distance(host_id: int) -> tuple[bool, bool, int]:
        table, obstacle = stacks[host_id][0]
        return obstacle != "own", not can_be_joined(stacks[host_id]), abs(table.host.strength - strength)

    chosen = set(heapq.nsmallest(count, stacks, key=distance))
    return {host_id: stack for host_id, stack in stacks.items() if host_id in chosen}
