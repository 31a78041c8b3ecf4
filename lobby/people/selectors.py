"""Whom a player knows: those whom they follow, the members of their groups, and their recent opponents."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Case, QuerySet, When
from django.utils import timezone

from accounts.models import User
from accounts.players import search
from accounts.players.blocks import blocks_of
from accounts.players.following import followed_by
from config.live.presence import presence
from duels.selectors.duels import in_histories, live_duels_of
from lobby.groups.selectors import fellow_member_ids

RECENT_FOR = timedelta(days=365)
RECENT_DUELS = 100


class Circle(NamedTuple):
    """The ids of the players who mean something to one player."""

    player: User
    followed: set[int]
    opponents: set[int]
    fellow_members: set[int]
    blocked: frozenset[int]  # those whom the player blocks, and those who block the player

    @property
    def known(self) -> set[int]:
        return (self.followed | self.opponents | self.fellow_members) - self.blocked


def circle_of(player: User) -> Circle:
    blocked = blocks_of([player.pk])[player.pk].players
    return Circle(player, followed_by(player), _recent_opponents(player), set(fellow_member_ids(player)), blocked)


def _recent_opponents(player: User) -> set[int]:
    """The opponents of the player's unfinished duels, and of their latest finished ones against people."""
    recent = player.results.filter(in_histories(), opponent__is_bot=False, ended_at__gte=timezone.now() - RECENT_FOR)
    latest = recent.order_by("-ended_at").values_list("opponent", flat=True)[:RECENT_DUELS]
    seated = (pk for pair in live_duels_of([player.pk]).values_list("host", "guest") for pk in pair)
    return {pk for pk in (*latest, *seated) if pk}


def people_in(circle: Circle) -> QuerySet[User]:
    """Those who are online come first. After that come the followed, then recent opponents, and then the rest."""
    known = circle.known
    online = set(filter(presence.has, known))
    order = [_first(ids) for ids in (online, circle.followed, circle.opponents) if ids]
    return _others(circle.player).filter(pk__in=known).order_by(*order, "name_key")


def people_matching(circle: Circle, typed: str, most: int) -> list[User]:
    """A blocked player is found too, because their profile is where a block is undone and a report is made."""
    return search.find(_others(circle.player), typed, most, circle.known)


def _others(player: User) -> QuerySet[User]:
    return User.objects.active_people().exclude(pk=player.pk).select_related("rating")


def _first(player_ids: Collection[int]) -> Case:
    return Case(When(pk__in=player_ids, then=0), default=1)
