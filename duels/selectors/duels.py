import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache

from django.db.models import Model, Q, QuerySet, prefetch_related_objects
from django.http import Http404

from duels.kinds import all_kinds
from duels.models import LIVE, Duel

logger = logging.getLogger(__name__)


def with_players() -> QuerySet[Duel]:
    return Duel.objects.select_related("host__rating", "guest__rating")


def load(duel_id: str) -> Duel:
    """A duel with all that its page shows, so that showing it needs no further query."""
    duel = with_players().get(pk=duel_id)
    if not duel.is_live:
        prefetch_related_objects([duel], "results")
    return duel


def duel_or_404(duel_id: str) -> Duel:
    try:
        return load(duel_id)
    except Duel.DoesNotExist:
        raise Http404 from None


def played_by(player_ids: Collection[int]) -> Q:
    """The duels, or other rows with a host and a guest, in which any of these players has a seat."""
    return Q(host__in=player_ids) | Q(guest__in=player_ids)


def live_duels_of(player_ids: Collection[int]) -> QuerySet[Duel]:
    return with_players().filter(Q(host__in=player_ids, status__in=LIVE) | Q(guest__in=player_ids, status__in=LIVE))


def listed() -> Q:
    return Q(kind__in=[kind.name for kind in all_kinds().values() if kind.is_listed])


def in_histories() -> Q:
    """A filter for the results that histories show."""
    return ~Q(duel__kind__in=[kind.name for kind in all_kinds().values() if not kind.is_counted])


def has_players_loaded(duel: Duel) -> bool:
    """Whether the players and their ratings can be read without a query, as after `load`."""
    seated = [seat for seat in duel.seats if seat.player_id]
    return all(_is_cached(duel, seat.side) and seat.player and _is_cached(seat.player, "rating") for seat in seated)


def _is_cached(row: Model, relation: str) -> bool:
    return bool(getattr(type(row), relation).is_cached(row))


@contextmanager
def skip_if_damaged(duel_id: str) -> Iterator[None]:
    """Skip the rest of the `with` block if the duel's seed or moves cannot be read, and log that once.

    This keeps one damaged duel from breaking a list or a job for everybody.
    """
    try:
        yield
    except (ValueError, RecursionError):
        _report_once(duel_id)


@lru_cache(maxsize=1000)
def _report_once(duel_id: str) -> None:
    logger.error("Duel %s is damaged, and is passed over; `manage.py audit` says how", duel_id)
