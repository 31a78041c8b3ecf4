from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from accounts.models import User
from accounts.players.data import PlayerData
from config.db.paging import in_batches
from duels.models import SEPARATOR, Accuracy, Duel, MonthWins, Rating, RatingChange, Result, Seat, Tally
from duels.ratings import leaderboard
from duels.records.writing import records_of
from duels.selectors.duels import played_by

_RECORDS_AT_ONCE = 200


def export_duels(player: User) -> Iterator[dict[str, Any]]:
    """Each duel's record. For a duel that is still secret or is damaged, only the player's own moves."""
    duels = Duel.objects.select_related("host", "guest").filter(played_by([player.pk])).order_by("opened_at")
    rows = in_batches(duels)
    while batch := list(islice(rows, _RECORDS_AT_ONCE)):
        records = records_of(batch, player.pk)
        for duel in batch:
            if seat := duel.seat_of(player.pk):  # The player may have left it since the download began.
                yield records.get(duel.pk) or _own_moves(seat)


def _own_moves(seat: Seat) -> dict[str, Any]:
    duel, moves = seat.duel, seat.notation.split(SEPARATOR) if seat.started else []
    return {"id": duel.pk, "status": duel.status, "terms": asdict(duel.terms), "moves": moves}


def _export_rating_changes(player: User) -> Iterator[Any]:
    changes = player.rating_changes.order_by("pk")
    return in_batches(changes.values("duel_id", "mu_before", "mu_after", "is_start", "made_at"))


PLAYER_DATA = [
    # Erasing writes to the rating first and to the player's row afterwards. A duel that ends uses the same order.
    PlayerData(
        Rating,
        "rating",
        lambda player: {"mu": player.rating.mu, "sigma": player.rating.sigma},
        leaderboard.mark_for_recount,
    ),
    PlayerData(RatingChange, "rating_changes", _export_rating_changes, kept_because="The audit needs every entry."),
    PlayerData(Duel, "duels", export_duels, kept_because="It is the opponent's too, and holds no name."),
    PlayerData(Result, kept_because="It follows from the duel's record, and holds no name."),
    PlayerData(Tally, kept_because="It is the sum of the results."),
    PlayerData(MonthWins, kept_because="It is a count of the results."),
    PlayerData(Accuracy, kept_because="It is an average of the results."),
]
