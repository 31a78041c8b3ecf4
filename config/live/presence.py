"""Who is online, and how many watch each duel. Each process reports its share to the others every second.

Programs are kept apart, so that the list and the count of the players online have only people.
"""

import time
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple

from config.live.traffic import traffic

# A player stays online this long after their last socket closes, since they may be loading another page.
SECONDS_TO_LINGER = 5
SECONDS_TO_TRUST = 5  # A process that has not reported for this long is forgotten.


class ProcessReport(NamedTuple):
    """One process's players, counts and metrics, as it sends them to the others."""

    online: list[int]
    counts: dict[str, int]
    sockets: int
    messages: int
    seconds_handling: float
    programs: list[int]


class Presence:
    def __init__(self) -> None:
        self._online_until: dict[int, float] = {}
        self._programs_until: dict[int, float] = {}
        self._programs: frozenset[int] = frozenset()  # those of every process
        self._counts: dict[str, int] = {}
        self._others: dict[str, tuple[float, ProcessReport]] = {}
        self._elsewhere: Counter[int] = Counter()  # how many other processes have each player, in order of arrival

    def arrive(self, player_id: int) -> None:
        self._online_until[player_id] = float("inf")

    def depart(self, player_id: int) -> None:
        self._online_until[player_id] = time.monotonic() + SECONDS_TO_LINGER

    def set_program(self, program_id: int, is_connected: bool) -> None:
        self._programs_until[program_id] = float("inf") if is_connected else time.monotonic() + SECONDS_TO_LINGER
        self._programs |= {program_id}

    def set_count(self, key: str, count: int) -> None:
        """Sets this process's share of `total(key)`, such as its spectators of one duel."""
        if count:
            self._counts[key] = count
        else:
            self._counts.pop(key, None)

    def record_report(self, process: str, report: ProcessReport) -> None:
        """Stores the latest report of another process."""
        before, now = set(self._others[process][1].online if process in self._others else ()), set(report.online)
        self._others[process] = (time.monotonic() + SECONDS_TO_TRUST, report)
        self._elsewhere.update(filterfalse(before.__contains__, report.online))
        self._forget_elsewhere(before - now)

    def _forget_elsewhere(self, player_ids: Iterable[int]) -> None:
        for player_id in player_ids:
            self._elsewhere[player_id] -= 1
            if not self._elsewhere[player_id]:
                del self._elsewhere[player_id]

    def forget_departed(self) -> None:
        now = time.monotonic()
        self._online_until = {player_id: until for player_id, until in self._online_until.items() if until > now}
        for process in [process for process, (until, _) in self._others.items() if until <= now]:
            self._forget_elsewhere(self._others.pop(process)[1].online)
        self._programs_until = {pk: until for pk, until in self._programs_until.items() if until > now}
        self._programs = frozenset(self._programs_until).union(*(each.programs for _, each in self._others.values()))

    # Views call the methods below from other threads, so these copy a dictionary before they loop over it.

    def report(self) -> ProcessReport:
        online, counts = list(self._online_until.copy()), self._counts.copy()
        programs = list(self._programs_until.copy())
        return ProcessReport(online, counts, traffic.sockets, traffic.messages, traffic.seconds_handling, programs)

    def other_processes(self) -> dict[str, ProcessReport]:
        return {process: report for process, (_, report) in self._others.copy().items()}

    def latest(self, most: int) -> list[int]:
        """The players who came online last, in order of arrival. This process's players count as the newest."""
        elsewhere, here = (list(each)[: -most - 1 : -1] for each in (self._elsewhere, self._online_until))
        return list(dict.fromkeys([*here, *elsewhere]))[:most][::-1]

    def count(self) -> int:
        return len(self._elsewhere) + sum(player_id not in self._elsewhere for player_id in list(self._online_until))

    def has(self, player_id: int) -> bool:
        return player_id in self._online_until or player_id in self._elsewhere or player_id in self._programs

    def programs(self) -> frozenset[int]:
        return self._programs

    def total(self, key: str) -> int:
        elsewhere = sum(report.counts.get(key, 0) for _, report in self._others.values())
        return self._counts.get(key, 0) + elsewhere


presence = Presence()
