from collections.abc import Collection

from django.db.models import Q, QuerySet, prefetch_related_objects

from duels.models import LIVE, Duel


def with_players() -> QuerySet[Duel]:
    return Duel.objects.select_related("host__rating", "guest__rating")


def load(duel_id: str) -> Duel:
    """A duel with all that its page shows, so that showing it needs no further query."""
    duel = with_players().get(pk=duel_id)
    if not duel.is_live:
        prefetch_related_objects([duel], "results")
    return duel


def played_by(player_ids: Collection[int]) -> Q:
    """The duels in which any of these players has a seat."""
    return Q(host__in=player_ids) | Q(guest__in=player_ids)


def live_duels_of(player_ids: Collection[int]) -> QuerySet[Duel]:
    return with_players().filter(Q(host__in=player_ids, status__in=LIVE) | Q(guest__in=player_ids, status__in=LIVE))


def has_its_players(duel: Duel) -> bool:
    """Whether they and their ratings are at hand, as after `load`."""
    players = [duel._state.fields_cache.get(seat.side) for seat in duel.seats if seat.player_id]
    return all(player and "rating" in player._state.fields_cache for player in players)
