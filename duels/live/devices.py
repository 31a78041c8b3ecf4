"""The seat of a socket at a table whose two players share one device."""

from typing import Any

from accounts.live.handshake import Handshake
from duels.models import Duel, Seat
from duels.selectors.viewing import device_at, player_id_at


class DeviceSeat:
    """A socket has the seat that its page was made for, until the device moves on. It never gets the other seat."""

    def __init__(self, duel: Duel, scope: Any) -> None:
        handshake = Handshake(scope)
        self._cookies = handshake.cookies
        self.device = device_at(duel, self._cookies)
        self._side = self.device.side if self.device else None
        # A page that reconnects after the device has moved on still shows the earlier seat.
        self._is_outdated = handshake.page_was_at not in (None, self._side)
        self.player_id = None if self._is_outdated else player_id_at(duel, self._side)
        self.last_move_sent = 0  # its number on the card

    def has_just_been_left(self, duel: Duel) -> bool:
        """Whether the device has moved on from this seat since the last call."""
        was_outdated, self._is_outdated = self._is_outdated, False
        if self.player_id is None:
            return was_outdated
        device = device_at(duel, self._cookies)
        if device and device.side == self._side:
            return False
        self.player_id = None
        return True

    def made_the_last_move(self, duel: Duel) -> bool:
        return self._side is not None and 0 < self.last_move_sent == Seat(duel, self._side).move_count
