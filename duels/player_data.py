from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from accounts.models import User
from accounts.players.data import PlayerData
from config.db.paging import in_batches
from duels.models import Duel, Rating, RatingChange, Result, Tally
from duels.models.seats import SEPARATOR
from duels.ratings import leaderboard
from duels.selectors.damage import passing_over_damage
from duels.selectors.duels import played_by
from duels.selectors.viewing import record_json


def export_duels(player: User) -> Iterator[dict[str, Any]]:
    duels = Duel.objects.select_related("host", "guest").filter(played_by([player.pk])).order_by("opened_at")
    for duel in in_batches(duels):
        record = None
        with passing_over_damage(duel.pk):
            record = record_json(duel, player.pk)
        if duel.seat_of(player.pk):  # or they have left it since the download began
            yield record or _own_side(duel, player)


def _own_side(duel: Duel, player: User) -> dict[str, Any]:
    """Of a duel that is not revealed, or is damaged: no seed, and nothing of the other card."""
    seat = duel.seat_of(player.pk)
    assert seat
    moves = seat.notation.split(SEPARATOR) if seat.started else []
    return {"id": duel.pk, "status": duel.status, "terms": asdict(duel.terms), "moves": moves}


def _export_rating_changes(player: User) -> Iterator[Any]:
    changes = player.rating_changes.order_by("pk")
    return in_batches(changes.values("duel_id", "mu_before", "mu_after", "is_start", "made_at"))


PLAYER_DATA = [
    # The rating is locked before the player's row is renamed. An ending duel takes them in that order too.
    PlayerData(
        Rating,
        "rating",
        lambda player: {"mu": player.rating.mu, "sigma": player.rating.sigma},
        lambda player: leaderboard.look_again_at(player.pk),
    ),
    PlayerData(RatingChange, "rating_changes", _export_rating_changes),
    PlayerData(Duel, "duels", export_duels),
    PlayerData(Result, neither_because="It follows from the duel's record, and holds no name."),
    PlayerData(Tally, neither_because="It is the sum of the results."),
]
