"""Counts this process's sockets and messages, and limits how many each client may have."""

import time
from collections import Counter

from django.conf import settings

SOCKETS_PER_PLAYER = 30
MESSAGES_PER_SECOND = 20
MESSAGE_BURST = 150


class MessageLimit:
    """Limits the rate of one socket's messages. `spend` counts a message, and returns whether it is allowed."""

    def __init__(self) -> None:
        self._tokens = float(MESSAGE_BURST)
        self._counted_at = time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        earned = (now - self._counted_at) * MESSAGES_PER_SECOND
        self._tokens, self._counted_at = min(MESSAGE_BURST, self._tokens + earned) - 1, now
        return self._tokens >= 0


class Traffic:
    def __init__(self) -> None:
        self.sockets = 0
        self.messages = 0
        self.seconds_handling = 0.0
        self._open: Counter[str | int | None] = Counter()  # by address and by player

    def admit(self, address: str, player_id: int | None) -> bool:
        """Counts a new socket, unless its player or its address is at the limit. Returns whether it was counted."""
        has_too_many = player_id is not None and self._open[player_id] >= SOCKETS_PER_PLAYER
        if has_too_many or self._open[address] >= settings.SOCKETS_PER_ADDRESS:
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
