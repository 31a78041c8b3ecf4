"""Who is online, and how many are watching each duel. Processes tell each other, and forget a silent one."""

import time
from typing import NamedTuple

from accounts.live.traffic import traffic

# Going from one page to the next is not going offline.
SECONDS_TO_LINGER = 5
SECONDS_TO_TRUST = 5


class Census(NamedTuple):
    """What one process knows."""

    online: list[int]
    spectators: dict[str, int]
    sockets: int
    messages: int
    seconds_handling: float


class Presence:
    def __init__(self) -> None:
        self._online_until: dict[int, float] = {}
        self._spectators: dict[str, int] = {}
        self._others: dict[str, tuple[float, Census]] = {}

    def arrive(self, player_id: int) -> None:
        self._online_until[player_id] = float("inf")

    def depart(self, player_id: int) -> None:
        self._online_until[player_id] = time.monotonic() + SECONDS_TO_LINGER

    def count_spectators(self, duel_id: str, count: int) -> None:
        if count:
            self._spectators[duel_id] = count
        else:
            self._spectators.pop(duel_id, None)

    def hear(self, process: str, census: Census) -> None:
        self._others[process] = (time.monotonic() + SECONDS_TO_TRUST, census)

    def forget_departed(self) -> None:
        now = time.monotonic()
        self._online_until = {player_id: until for player_id, until in self._online_until.items() if until > now}
        self._others = {process: heard for process, heard in self._others.items() if heard[0] > now}

    # Views read from their own threads, hence the copies.

    def census(self) -> Census:
        online, spectators = list(self._online_until.copy()), self._spectators.copy()
        return Census(online, spectators, traffic.sockets, traffic.messages, traffic.seconds_handling)

    def other_processes(self) -> dict[str, Census]:
        return {process: census for process, (_, census) in self._others.copy().items()}

    def online(self) -> list[int]:
        """In order of arrival, this process's last."""
        elsewhere = [player_id for census in self.other_processes().values() for player_id in census.online]
        return list(dict.fromkeys([*elsewhere, *self._online_until.copy()]))

    def spectators_of(self, duel_id: str) -> int:
        elsewhere = sum(census.spectators.get(duel_id, 0) for _, census in self._others.values())
        return self._spectators.get(duel_id, 0) + elsewhere


presence = Presence()
