"""Who is online, and how many are watching each duel."""

import time

# Going from one page to the next is not going offline.
SECONDS_TO_LINGER = 5


class Presence:
    def __init__(self) -> None:
        self._online_until: dict[int, float] = {}
        self._spectators: dict[str, int] = {}

    def arrive(self, player_id: int) -> None:
        self._online_until[player_id] = float("inf")

    def depart(self, player_id: int) -> None:
        self._online_until[player_id] = time.monotonic() + SECONDS_TO_LINGER

    def count_spectators(self, duel_id: str, count: int) -> None:
        if count:
            self._spectators[duel_id] = count
        else:
            self._spectators.pop(duel_id, None)

    def forget_departed(self) -> None:
        now = time.monotonic()
        self._online_until = {player_id: until for player_id, until in self._online_until.items() if until > now}

    def online(self) -> list[int]:
        """In order of arrival. Views call this from their own threads, hence the copy."""
        return list(self._online_until.copy())

    def spectators_of(self, duel_id: str) -> int:
        return self._spectators.get(duel_id, 0)


presence = Presence()
