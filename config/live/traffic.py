"""How many sockets this process holds, and how fast each may talk."""

import time
from collections import Counter

from django.conf import settings

SOCKETS_PER_PLAYER = 30
MESSAGES_PER_SECOND = 20
MESSAGE_BURST = 150


class Allowance:
    def __init__(self) -> None:
        self._left = float(MESSAGE_BURST)
        self._counted_at = time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        earned = (now - self._counted_at) * MESSAGES_PER_SECOND
        self._left, self._counted_at = min(MESSAGE_BURST, self._left + earned) - 1, now
        return self._left >= 0


class Traffic:
    def __init__(self) -> None:
        self.sockets = 0
        self.messages = 0
        self.seconds_handling = 0.0
        self._open: Counter[str | int | None] = Counter()  # by address and by player

    def admit(self, address: str, player_id: int | None) -> bool:
        is_greedy = player_id is not None and self._open[player_id] >= SOCKETS_PER_PLAYER
        if is_greedy or self._open[address] >= settings.SOCKETS_PER_ADDRESS:
            return False
        self.sockets += 1
        self._open.update([address, player_id])
        return True

    def release(self, address: str, player_id: int | None) -> None:
        self.sockets -= 1
        for key in (address, player_id):
            self._open[key] -= 1
            if not self._open[key]:
                del self._open[key]


traffic = Traffic()
