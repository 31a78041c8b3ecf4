"""The leaderboard. It stores how many players each narrow band of strength holds, so finding a place is cheap.

A job recounts the players whose rating has changed. Until it has run, queries correct the stored counts for them.
"""

from collections import Counter
from collections.abc import Collection, Iterator

from django.db.models import Count, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast, Floor

from accounts.models import User
from accounts.players.badges import Badge
from config.db.paging import Page
from config.db.transactions import retried_transaction, take_advisory_lock
from duels.models import NEEDS_COUNTING, Band, Rating

PAGE_SIZE = 50
_WIDTH = 0.5  # a band's width, in points of strength
_BATCH = 500
_BAND = Cast(Floor(F("mu") / _WIDTH), IntegerField())
_RANKED = Q(provisional=False, player__is_active=True)


def ranked() -> QuerySet[Rating]:
    return _listed().filter(provisional=False)


def provisional() -> QuerySet[Rating]:
    return _listed().filter(provisional=True, duels__gt=0)


def page(number: int) -> Page[Rating]:
    if number == 1:
        return Page.numbered(ranked(), number, PAGE_SIZE)
    return Page.by_counts(
        _players_by_band(), lambda band: ranked().filter(mu__lt=(band + 1) * _WIDTH), number, PAGE_SIZE
    )


def page_among(player_ids: Collection[int], number: int) -> Page[Rating]:
    """A page of only these players, each with their place on the whole leaderboard."""
    # This filters and sorts in Python. Otherwise SQLite would scan the whole leaderboard to find these few.
    ratings = Rating.objects.filter(pk__in=player_ids).select_related("player")
    found = [each for each in ratings if each.player.is_active and not each.provisional]
    found.sort(key=lambda each: (-each.mu, each.pk))
    offset = (number - 1) * PAGE_SIZE
    shown, bands = found[offset : offset + PAGE_SIZE], _players_by_band()
    top = (Floor(OuterRef("mu") / _WIDTH) + 1) * _WIDTH
    ahead = _ahead_in_band(OuterRef("mu"), OuterRef("pk"), top).values("provisional").annotate(n=Count("*"))
    in_band = dict(
        Rating.objects.filter(pk__in=[each.pk for each in shown]).values_list("pk", Subquery(ahead.values("n")))
    )
    for rating in shown:
        vars(rating)["place"] = _above(_band_of(rating), bands) + (in_band.get(rating.pk) or 0) + 1
    return Page(shown, number, offset, has_next=len(found) > offset + PAGE_SIZE)


def with_places(page: Page[Rating]) -> list[tuple[int, Badge, int]]:
    """Each row's place, player and number of rated duels."""
    return [
        (vars(each).get("place", position), Badge.of(each.player), each.duels)
        for position, each in enumerate(page.items, page.offset + 1)
    ]


def place_of(player: User) -> int | None:
    rating = player.rating
    if rating.provisional or not player.is_active:
        return None
    band = _band_of(rating)
    return _above(band, _players_by_band()) + _ahead_in_band(rating.mu, rating.pk, (band + 1) * _WIDTH).count() + 1


def mark_for_recount(player: User, **signal: object) -> None:
    """Have the job recount a player who has been suspended, banned, let in again or deleted."""
    Rating.objects.filter(pk=player.pk).update(counted_mu=None)


def backlog() -> QuerySet[Rating]:
    return Rating.objects.filter(NEEDS_COUNTING)


def update_bands() -> bool:
    """The job that recounts changed ratings. Returns whether more may be waiting."""
    waiting = list(backlog().order_by("pk").values_list("pk", flat=True)[:_BATCH])  # ordered, so that its index is used
    return bool(waiting) and _recount(waiting) == _BATCH


def findings() -> Iterator[str]:
    """For `manage.py audit`: compares the stored counts with a full count."""
    actual = Counter(_band_of(rating) for rating in Rating.objects.filter(_RANKED).only("mu").iterator())
    if (counted := _players_by_band()) != actual:
        wrong = min(band for band in {*counted, *actual} if counted[band] != actual[band])
        yield f"leaderboard: {counted[wrong]} players are counted at strength {wrong * _WIDTH:g}, not {actual[wrong]}"


@retried_transaction
def _recount(player_ids: list[int]) -> int:
    """Move these players from the bands that count them to their current ones. Returns how many it handled."""
    take_advisory_lock("leaderboard")
    # Skipping locked rows rules out a deadlock. Players are read after the lock, and a later ban marks the row again.
    locked = backlog().filter(pk__in=player_ids).select_for_update(no_key=True, skip_locked=True)
    ratings = Rating.objects.filter(pk__in=list(locked.values_list("pk", flat=True)))
    shifts = Counter(dict(_by_band(ratings.filter(_RANKED), _BAND)))
    shifts.subtract(dict(_by_band(ratings.exclude(band=None), F("band"))))
    shifts.update(dict(Band.objects.filter(pk__in=list(shifts)).values_list("pk", "players")))
    bands = [Band(number, players) for number, players in shifts.items()]
    Band.objects.bulk_create(bands, update_conflicts=True, unique_fields=["number"], update_fields=["players"])
    count = ratings.update(band=None, counted_mu=None)
    ratings.filter(provisional=False).update(counted_mu=F("mu"))
    ratings.filter(_RANKED).update(band=_BAND)
    return count


def _players_by_band() -> Counter[int]:
    """The stored counts, corrected for the backlog. It is one query, so that all its parts see the same data."""
    changed = Rating.objects.filter(pk__in=backlog().values("pk"))
    arrivals, departures = _by_band(changed.filter(_RANKED), _BAND), _by_band(changed.exclude(band=None), F("band"), -1)
    players: Counter[int] = Counter()
    for band, count in Band.objects.values_list("number", "players").union(arrivals, departures, all=True):
        players[band] += count
    return players


def _by_band(ratings: QuerySet[Rating], band: Combinable, each: int = 1) -> QuerySet[Rating, tuple[int, int]]:
    groups = ratings.annotate(number=band).values("number")
    return groups.annotate(players=Sum(Value(each))).values_list("number", "players")


def _band_of(rating: Rating) -> int:
    return int(rating.mu // _WIDTH)


def _above(band: int, players: Counter[int]) -> int:
    return sum(count for each, count in players.items() if each > band)


def _ahead_in_band(mu: object, player_id: object, top: object) -> QuerySet[Rating]:
    """The ranked players ahead of this one in a band that ends at `top`. The arguments may be expressions."""
    upwards = Rating.objects.filter(Q(mu__gt=mu) | Q(pk__lt=player_id), provisional=False, mu__gte=mu, mu__lt=top)
    return upwards.exclude(player__in=User.objects.filter(is_active=False))  # a join would read each one's account


def _listed() -> QuerySet[Rating]:
    return Rating.objects.filter(player__is_active=True).select_related("player").order_by("-mu", "pk")
