"""The leaderboard."""

from collections.abc import Collection

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from accounts.badges import Badge
from accounts.models import Rating, User
from accounts.paging import Page

PAGE_SIZE = 50


def ranked() -> QuerySet[Rating]:
    return _listed().filter(provisional=False)


def provisional() -> QuerySet[Rating]:
    return _listed().filter(provisional=True, duels__gt=0)


def with_places(page: Page[Rating]) -> list[tuple[int, Badge, int]]:
    """Place, player and number of rated duels."""
    return [
        (vars(each).get("place", position), Badge.of(each.player), each.duels)
        for position, each in enumerate(page.items, page.offset + 1)
    ]


def ranked_among(player_ids: Collection[int]) -> QuerySet[Rating]:
    """With their places on the whole leaderboard."""
    no_worse = ranked().filter(Q(mu__gt=OuterRef("mu")) | Q(mu=OuterRef("mu"), pk__lte=OuterRef("pk"))).order_by()
    place = Subquery(no_worse.values("provisional").annotate(count=Count("*")).values("count"))
    return ranked().filter(pk__in=player_ids).annotate(place=place)


def place_of(player: User) -> int | None:
    rating = player.rating
    if rating.provisional or not player.is_active:
        return None
    return ranked().filter(Q(mu__gt=rating.mu) | Q(mu=rating.mu, pk__lt=rating.pk)).count() + 1


def _listed() -> QuerySet[Rating]:
    return Rating.objects.filter(player__is_active=True).select_related("player").order_by("-mu", "pk")
