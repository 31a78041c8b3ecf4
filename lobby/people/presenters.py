from typing import NamedTuple

from accounts.models import User
from accounts.players.badges import Badge
from config.live.presence import presence
from duels.ratings.statistics import HeadToHead, head_to_heads
from lobby.people.selectors import Circle


class PersonRow(NamedTuple):
    player: Badge
    score: HeadToHead  # the viewer's, against this player
    is_online: bool
    is_followed: bool
    is_blocked: bool


def rows_of(people: list[User], circle: Circle) -> list[PersonRow]:
    scores = head_to_heads(circle.player, people)
    return [
        PersonRow(
            Badge.of(person),
            scores[person.pk],
            is_online=presence.has(person.pk),
            is_followed=person.pk in circle.followed,
            is_blocked=person.pk in circle.blocked,
        )
        for person in people
    ]
