from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext

from accounts.models import User


class Badge(NamedTuple):
    """How a player is shown. A plain value, so that a fragment made from it can be kept."""

    username: str | None  # None once the account is deleted
    strength: int
    provisional: bool
    is_bot: bool = False

    @classmethod
    def of(cls, player: User) -> "Badge":
        username = None if player.deleted_at else player.username
        return cls(username, player.rating.strength, player.rating.provisional, player.is_bot)

    @property
    def name(self) -> str:
        return self.username or gettext("Deleted player")

    @property
    def address(self) -> str:
        return reverse(settings.PROFILE_URL, args=[self.username])

    @property
    def colour(self) -> int:
        """Which of the eight counter colours is theirs."""
        return sum(map(ord, self.username or "")) % 8
