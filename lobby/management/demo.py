"""Made-up challenges: the first player has one to answer, and has sent one by name and one by link."""

from random import Random

from accounts.models import User
from duels.models.terms import Clock, Terms
from lobby.services import challenges


def fill(players: list[User], rng: Random) -> None:
    first, casual = players[0], Terms(rated=False, clock=Clock.LONG.value)
    challenges.send(players[-1], first, casual)
    challenges.send(first, players[1], Terms(rated=False, clock=Clock.LONG.value, bonus_from=63, jokers=0))
    challenges.send(first, None, casual)
