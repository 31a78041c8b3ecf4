"""Who meets whom. It knows players only as numbers, and nothing of Django.

Blocks play no part. Otherwise a player could pick an opponent, or get the bye, by blocking everybody else.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

import rustworkx

Pair = tuple[int, int | None]  # without a second player, a bye
Round = Sequence[Pair]

_TIER = 2**16  # more than a whole round can cost in one respect. Five tiers fit rustworkx's 128-bit weights


class Contender(NamedTuple):
    id: int
    half_points: int = 0
    margin: int = 0
    absences: int = 0  # rounds forfeited or missed


def most_rounds(players: int) -> int:
    """By then each has met every other, and in an odd field has had a bye."""
    return players if players % 2 else players - 1


def draw_schedule(players: Collection[int], rounds: int, rng: Random) -> list[int]:
    """The order of an all-play-all, where Swiss could strand itself. Otherwise there is none."""
    return rng.sample(sorted(players), len(players)) if 2 * rounds > len(players) else []


def pair(field: Collection[Contender], earlier: Sequence[Round], rng: Random, draw: Sequence[int] = ()) -> list[Pair]:
    """The next round: the leaders first, and any bye last."""
    by_lot = rng.sample(sorted(field), len(field))
    costs = _Costs(by_lot, earlier)
    if left := _left_of_schedule(draw, field, earlier):
        chosen = min(left, key=lambda each: sum(map(costs.of, each)))
    else:
        chosen = _cheapest([each.id for each in by_lot], costs)
    return sorted(chosen, key=costs.board_order)


class _Costs:
    """What speaks against a pair, as one number, in which a graver reason outweighs any amount of a lesser."""

    def __init__(self, field: Sequence[Contender], earlier: Sequence[Round]) -> None:
        lowest_first = sorted(field, key=lambda each: (each.half_points, -each.absences, each.margin))
        self._from_below = {each.id: number for number, each in enumerate(lowest_first)}
        self._points = {each.id: each.half_points for each in field}
        self._met = Counter(frozenset(pair) for pairs in earlier for pair in pairs)

    def of(self, pair: Pair) -> int:
        one, other = pair
        times = self._met[frozenset(pair)]
        if other is None:
            return times * _TIER**4 + self._from_below[one] * _TIER
        gap = self._points[one] - self._points[other]
        return bool(times) * _TIER**3 + times * _TIER**2 + gap**2

    def board_order(self, pair: Pair) -> tuple[bool, int]:
        return pair[1] is None, -max(self._from_below[each] for each in pair if each is not None)


def _cheapest(players: list[int], costs: _Costs) -> list[Pair]:
    seats: list[int | None] = [*players, None] if len(players) % 2 else [*players]
    graph: rustworkx.PyGraph[int | None, int] = rustworkx.PyGraph()
    graph.add_nodes_from(seats)
    graph.add_edges_from(
        [(a, b, _TIER**5 - costs.of((players[a], seats[b]))) for a, b in combinations(range(len(seats)), 2)]
    )
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[min(ends)], seats[max(ends)]) for ends in matched]


def _left_of_schedule(draw: Sequence[int], field: Collection[Contender], earlier: Sequence[Round]) -> list[list[Pair]]:
    """Nothing, once any round has had another field."""
    if set(draw) != {each.id for each in field}:
        return []
    played = [set(map(frozenset, pairs)) for pairs in earlier]
    schedule = _all_play_all(draw)
    left = [pairs for pairs in schedule if set(map(frozenset, pairs)) not in played]
    return left if len(left) == len(schedule) - len(earlier) else []


def _all_play_all(draw: Sequence[int]) -> list[list[Pair]]:
    """All but one stand in a ring, which turns by a place each round. In an odd field, that one is nobody."""
    ring, pivot = (list(draw), None) if len(draw) % 2 else (list(draw[1:]), draw[0])
    turned = (ring[turn:] + ring[:turn] for turn in range(len(ring)))
    return [[(each[0], pivot), *((each[n], each[-n]) for n in range(1, len(ring) // 2 + 1))] for each in turned]
