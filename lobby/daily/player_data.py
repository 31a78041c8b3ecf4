from accounts.models import User
from accounts.players.data import PlayerData
from lobby.daily import ranking
from lobby.daily.models import Entry


def _export_entries(player: User) -> list[dict[str, object]]:
    return [
        {"date": each.day_id, "duel_id": each.duel_id, "state": each.state, "ranked": each.is_ranked}
        | ({"total": each.total, "lost": each.points_lost} if each.lost_by_round else {})
        for each in Entry.objects.filter(player=player).order_by("day")
    ]


# A deleted player's entries leave the ranking but are kept: they hold no name, and `seal` needs them to hide the dice.
PLAYER_DATA = [PlayerData(Entry, "daily_cards", _export_entries, ranking.mark_player_stale)]
