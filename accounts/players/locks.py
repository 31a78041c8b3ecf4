from accounts.models import User


def lock(*player_ids: int) -> list[User]:
    """Locks and reloads these players. Until the commit nobody else can seat or sanction them, so limits hold."""
    players = User.objects.select_for_update(no_key=True, of=["self"]).select_related("rating")
    found = {player.pk: player for player in players.filter(pk__in=player_ids).order_by("pk")}
    return [found[player_id] for player_id in player_ids]
