"""Who is online, and what rooms count. Processes tell each other, and forget a silent one."""

import time
from typing import NamedTuple

from accounts.live.traffic import traffic
from config import aliases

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
        self._others[process] = (time.monotonic() + SECONDS_TO_TRUST, census)

    def forget_departed(self) -> None:
        now = time.monotonic()
        self._online_until = {player_id: until for player_id, until in self._online_until.items() if until > now}
        self._others = {process: heard for process, heard in self._others.items() if heard[0] > now}

    # Views read from their own threads, hence the copies.

    def report(self) -> ProcessReport:
        online, counts = list(self._online_until.copy()), self._counts.copy()
        return ProcessReport(online, counts, traffic.sockets, traffic.messages, traffic.seconds_handling)

    def other_processes(self) -> dict[str, ProcessReport]:
        return {process: report for process, (_, report) in self._others.copy().items()}

    def online(self) -> list[int]:
        """In order of arrival, this process's last."""
        elsewhere = [player_id for report in self.other_processes().values() for player_id in report.online]
        return list(dict.fromkeys([*elsewhere, *self._online_until.copy()]))

    def has(self, player_id: int) -> bool:
        return player_id in self._online_until or any(
            player_id in each.online for each in self.other_processes().values()
        )

    def total(self, key: str) -> int:
        elsewhere = sum(report.counts.get(key, 0) for _, report in self._others.values())
        return self._counts.get(key, 0) + elsewhere


presence = Presence()


aliases.keep(__name__)
