"""Following a player puts them first in one's lists. They are not told, and nobody else can see it."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Follow, User, lock
from accounts.players.blocks import blocks_of
from accounts.players.events import refresh_pages
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal

MOST_FOLLOWED = 300


@retried_transaction
def follow(player: User, other: User) -> None:
    player, other = lock(player.pk, other.pk)  # Blocking takes the same locks, so it cannot come in between.
    if player.follows.filter(followed=other).exists():
        return
    if not (player.is_active and may_follow(player, other)):
        raise Refusal("cannot_follow", _("You cannot follow %(name)s."), name=other)
    if player.follows.count() >= MOST_FOLLOWED:
        raise Refusal("follows_too_many", _("You can follow %(limit)d players at most."), limit=MOST_FOLLOWED)
    player.follows.create(followed=other)
    refresh_pages(player.pk)


def may_follow(player: User, other: User) -> bool:
    is_a_person = other.is_active and not (other.is_bot or other.is_visitor)
    return is_a_person and other != player and other.pk not in blocks_of([player.pk])[player.pk].players


def unfollow(player: User, other: User) -> None:
    player.follows.filter(followed=other).delete()
    refresh_pages(player.pk)


def unfollow_each_other(player: User, other: User) -> None:
    Follow.objects.filter(Q(follower=player, followed=other) | Q(follower=other, followed=player)).delete()


def followed_by(player: User) -> set[int]:
    return follows_of([player.pk])[player.pk]


def follows_of(player_ids: Collection[int]) -> dict[int, set[int]]:
    followed = defaultdict(set)
    for follower, other in Follow.objects.filter(follower__in=player_ids).values_list("follower", "followed"):
        followed[follower].add(other)
    return followed
