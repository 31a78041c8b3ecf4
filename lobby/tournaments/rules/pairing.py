"""Decides who plays whom. Players are plain ids, and the module does not use Django.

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

_TIER = 2**16  # More than a whole round can cost within one tier. Five tiers fit rustworkx's 128-bit weights.


class Contender(NamedTuple):
    id: int
    half_points: int = 0
    margin: int = 0
    absences: int = 0  # rounds forfeited or missed


def most_rounds(players: int) -> int:
    """The number of rounds after which every player has met every other and, if their number is odd, had a bye."""
    return players if players % 2 else players - 1


def draw_schedule(players: Collection[int], rounds: int, rng: Random) -> list[int]:
    """Draws the players' order for a round robin, or returns an empty list for Swiss pairing.

    With more rounds than half the players, Swiss pairing could be left with nothing but repeated pairs.
    """
    return rng.sample(sorted(players), len(players)) if 2 * rounds > len(players) else []


def pair(field: Collection[Contender], earlier: Sequence[Round], rng: Random, draw: Sequence[int] = ()) -> list[Pair]:
    """Pairs the next round. The leaders come first in the list, and a bye comes last."""
    shuffled = rng.sample(sorted(field), len(field))
    costs = _Costs(shuffled, earlier)
    if left := _unplayed_rounds(draw, field, earlier):
        chosen = min(left, key=lambda each: sum(map(costs.of, each)))
    else:
        chosen = _cheapest([each.id for each in shuffled], costs)
    return sorted(chosen, key=costs.board_order)


class _Costs:
    """Scores how undesirable a pair is. Each tier outweighs any amount of the tiers below it.

    From the worst: a second bye, a repeated pair, each further repeat, a bye for a better player, a gap in points.
    """

    def __init__(self, field: Sequence[Contender], earlier: Sequence[Round]) -> None:
        lowest_first = sorted(field, key=lambda each: (each.half_points, -each.absences, each.margin))
        self._rank_from_last = {each.id: number for number, each in enumerate(lowest_first)}
        self._points = {each.id: each.half_points for each in field}
        self._met = Counter(frozenset(pair) for pairs in earlier for pair in pairs)

    def of(self, pair: Pair) -> int:
        one, other = pair
        times = self._met[frozenset(pair)]
        if other is None:
            return times * _TIER**4 + self._rank_from_last[one] * _TIER
        gap = self._points[one] - self._points[other]
        return bool(times) * _TIER**3 + times * _TIER**2 + gap**2

    def board_order(self, pair: Pair) -> tuple[bool, int]:
        return pair[1] is None, -max(self._rank_from_last[each] for each in pair if each is not None)


def _cheapest(players: list[int], costs: _Costs) -> list[Pair]:
    seats: list[int | None] = [*players, None] if len(players) % 2 else [*players]
    graph: rustworkx.PyGraph[int | None, int] = rustworkx.PyGraph()
    graph.add_nodes_from(seats)
    graph.add_edges_from(
        [(a, b, _TIER**5 - costs.of((players[a], seats[b]))) for a, b in combinations(range(len(seats)), 2)]
    )
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[min(ends)], seats[max(ends)]) for ends in matched]


def _unplayed_rounds(draw: Sequence[int], field: Collection[Contender], earlier: Sequence[Round]) -> list[list[Pair]]:
    """The round robin's unplayed rounds. There are none if this round or an earlier one has other players."""
    if set(draw) != {each.id for each in field}:
        return []
    played = [set(map(frozenset, pairs)) for pairs in earlier]
    schedule = _round_robin(draw)
    left = [pairs for pairs in schedule if set(map(frozenset, pairs)) not in played]
    return left if len(left) == len(schedule) - len(earlier) else []


def _round_robin(draw: Sequence[int]) -> list[list[Pair]]:
    """The circle method: one player stays put and the others rotate each round. An odd field rotates around the bye."""
    ring, pivot = (list(draw), None) if len(draw) % 2 else (list(draw[1:]), draw[0])
    turned = (ring[turn:] + ring[:turn] for turn in range(len(ring)))
    return [[(each[0], pivot), *((each[n], each[-n]) for n in range(1, len(ring) // 2 + 1))] for each in turned]
