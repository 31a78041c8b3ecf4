from random import Random

from accounts.models import User
from accounts.players import search
from accounts.players.faces import FACES

BATCH = 1000


def fill(players: list[User], rng: Random) -> None:
    """Makes the players searchable, since they were created in bulk, and gives every second one a face."""
    search.store_endings(players)
    with_a_face = players[::2]
    for player in with_a_face:
        player.face = rng.choice(list(FACES))
    User.objects.bulk_update(with_a_face, ["face"], BATCH)
