from typing import NamedTuple

from accounts.models import User


class Badge(NamedTuple):
    """How a player is shown. A plain value, so that a fragment made from it can be kept."""

    name: str
    strength: int
    provisional: bool

    @classmethod
    def of(cls, player: User) -> "Badge":
        return cls(player.username, player.rating.strength, player.rating.provisional)

    @property
    def colour(self) -> int:
        """Which of the eight counter colours is theirs."""
        return sum(map(ord, self.name)) % 8
