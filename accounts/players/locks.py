from django.db.models import QuerySet

from accounts.models import User
from config.db.prepared import prepared


def lock(*player_ids: int) -> list[User]:
    """The players as they are now. Until the commit nobody else can seat or sanction them, so that limits hold."""
    players = _lock_one(*player_ids) if len(player_ids) == 1 else _locking().filter(pk__in=player_ids).order_by("pk")
    found = {player.pk: player for player in players}
    return [found[player_id] for player_id in player_ids]


@prepared
def _lock_one(player_id: int) -> QuerySet[User]:
    return _locking().filter(pk=player_id)


def _locking() -> QuerySet[User]:
    return User.objects.select_for_update(no_key=True, of=["self"]).select_related("rating")
