"""Who is online, and what rooms count. Processes tell each other, and forget a silent one."""

import time
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple

from config.live.traffic import traffic

# Going from one page to the next is not going offline.
SECONDS_TO_LINGER = 5
SECONDS_TO_TRUST = 5


class ProcessReport(NamedTuple):
    """What one process knows."""

    online: list[int]
    counts: dict[str, int]
    sockets: int
    messages: int
    seconds_handling: float


class Presence:
    def __init__(self) -> None:
        self._online_until: dict[int, float] = {}
        self._counts: dict[str, int] = {}
        self._others: dict[str, tuple[float, ProcessReport]] = {}
        self._elsewhere: Counter[int] = Counter()  # how many other processes have each player, in order of arrival

    def arrive(self, player_id: int) -> None:
        self._online_until[player_id] = float("inf")

    def depart(self, player_id: int) -> None:
        self._online_until[player_id] = time.monotonic() + SECONDS_TO_LINGER

    def set_count(self, key: str, count: int) -> None:
        """This process's share of `total`."""
        if count:
            self._counts[key] = count
        else:
            self._counts.pop(key, None)

    def hear(self, process: str, census: ProcessReport) -> None:
        before, now = set(self._others[process][1].online if process in self._others else ()), set(census.online)
        self._others[process] = (time.monotonic() + SECONDS_TO_TRUST, census)
        self._elsewhere.update(filterfalse(before.__contains__, census.online))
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

    # Views read from their own threads, hence the copies.

    def report(self) -> ProcessReport:
        online, counts = list(self._online_until.copy()), self._counts.copy()
        return ProcessReport(online, counts, traffic.sockets, traffic.messages, traffic.seconds_handling)

    def other_processes(self) -> dict[str, ProcessReport]:
        return {process: report for process, (_, report) in self._others.copy().items()}

    def latest(self, most: int) -> list[int]:
        """The end of `online`."""
        elsewhere, here = (list(each)[: -most - 1 : -1] for each in (self._elsewhere, self._online_until))
        return list(dict.fromkeys([*here, *elsewhere]))[:most][::-1]

    def count(self) -> int:
        return len(self._elsewhere) + sum(player_id not in self._elsewhere for player_id in list(self._online_until))

    def has(self, player_id: int) -> bool:
        return player_id in self._online_until or player_id in self._elsewhere

    def total(self, key: str) -> int:
        elsewhere = sum(report.counts.get(key, 0) for _, report in self._others.values())
        return self._counts.get(key, 0) + elsewhere


presence = Presence()
