import zlib

from django.db import connection

from accounts.models import User


def lock(*player_ids: int) -> list[User]:
    """The players as they are now. Until the commit nobody else can seat or sanction them, so that limits hold."""
    players = User.objects.select_for_update(no_key=True, of=["self"]).select_related("rating")
    found = {player.pk: player for player in players.filter(pk__in=player_ids).order_by("pk")}
    return [found[player_id] for player_id in player_ids]


def take_turns(name: str) -> None:
    """Until the commit, any other transaction that asks for this name waits. It comes before every other lock."""
    if connection.vendor == "postgresql":  # on SQLite all writers take turns
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
