from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext

from accounts.models import User
from accounts.names import marked_as_a_program
from accounts.players.faces import FACES

_COLOURS_BY_NUMBER = {1: 4, 2: 1}  # blue and orange


def face_of_bot(name: str) -> str:
    """The static path of the bot's picture, without the file extension."""
    return f"img/bots/{name.split()[-1].lower()}"


class Badge(NamedTuple):
    """How a player is shown. It is a plain value, so that a fragment rendered from it can be cached."""

    username: str | None  # None for a visitor, and once the account is deleted
    strength: int
    provisional: bool
    is_bot: bool = False
    is_visitor: bool = False
    chosen_face: str = ""
    number: int = 0  # 1 or 2 for two players on one device, in the order of play
    typed_name: str = ""  # Only their own device has it, so a fragment that shows it must not be cached.
    is_program: bool = False

    @classmethod
    def of(cls, player: User) -> "Badge":
        username = None if player.deleted_at or player.is_visitor else player.username
        rating = player.rating
        marks = player.is_bot, player.is_visitor, player.face
        return cls(username, rating.strength, rating.provisional, *marks, is_program=player.is_program)

    @property
    def is_site_bot(self) -> bool:
        return self.is_bot and not self.is_program

    @property
    def name(self) -> str:
        return marked_as_a_program(self.plain_name) if self.is_program else self.plain_name

    @property
    def plain_name(self) -> str:
        """The name without a program's mark. Show it only beside the "BOT" tag."""
        if self.number:
            return self.typed_name or gettext("Player %(number)d") % {"number": self.number}
        return self.username or (gettext("Visitor") if self.is_visitor else gettext("Deleted player"))

    @property
    def face(self) -> str:
        """The static path of their picture without the file extension, or an empty string if they have none."""
        if self.is_bot:
            return "img/bots/program" if self.is_program else face_of_bot(self.name)
        return f"img/faces/{self.chosen_face}" if self.chosen_face in FACES else ""

    @property
    def address(self) -> str:
        return reverse(settings.PROFILE_URL, args=[self.username])

    @property
    def colour(self) -> int:
        """Which of the eight counter colours is theirs."""
        if self.number:
            return _COLOURS_BY_NUMBER[self.number]
        return sum(map(ord, self.username or "")) % 8
