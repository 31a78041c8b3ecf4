"""The pairs of people who play on this device. A signed cookie holds their names and their right to the seats.

The session would not do: it is stored in the database, and logging out ends it. In the database a pair is only two
visitors with random names, so nothing links its duels to whoever is logged in.
"""

import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from django.conf import settings
from django.core import signing
from django.http import HttpResponse

from accounts.players.visitors import KEPT_FOR
from duels.models import Duel, Status

COOKIE = "pairs"
LONGEST_COOKIE = 3000  # A browser drops a cookie of over 4,096 bytes.


class Pair(NamedTuple):
    key: str
    first: str
    second: str

    @classmethod
    def new(cls, first: str, second: str) -> Self:
        return cls(secrets.token_hex(8), first, second)

    @property
    def names(self) -> dict[str, str]:
        """The typed names, by the username of the visitor who stands for each."""
        return {f"~1{self.key}": self.first, f"~2{self.key}": self.second}

    def names_at(self, duel: Duel) -> tuple[str, str] | None:
        """The host's name and the guest's, or None if the duel is not this pair's, or was discarded."""
        names = self.names
        if duel.status != Status.GONE and duel.host and duel.guest and duel.host.username in names:
            return names[duel.host.username], names[duel.guest.username]
        return None


def pairs_in(cookies: Mapping[str, str]) -> list[Pair]:
    """The pair that started a duel most recently comes first."""
    try:
        return [Pair(*each) for each in signing.loads(cookies.get(COOKIE, ""), salt=COOKIE)]
    except signing.BadSignature:
        return []


def pair_at(duel: Duel, cookies: Mapping[str, str]) -> Pair | None:
    return next((pair for pair in pairs_in(cookies) if pair.names_at(duel)), None)


def remember(response: HttpResponse, pairs: Sequence[Pair]) -> None:
    """Set the cookie, which lasts as long as a new duel is kept. Pairs that do not fit are dropped from the end."""
    while len(value := signing.dumps(pairs, salt=COOKIE, compress=True)) > LONGEST_COOKIE:
        pairs = pairs[:-1]
    response.set_cookie(COOKIE, value, KEPT_FOR, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")
