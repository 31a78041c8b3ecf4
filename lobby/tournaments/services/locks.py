from dataclasses import dataclass

from config.db.transactions import take_advisory_lock
from config.live.hub import Event
from lobby.tournaments.models import Tournament


@dataclass(frozen=True)
class TournamentChanged(Event):
    room = "tournament"


def lock_tournament(tournament_id: int) -> Tournament:
    """Locks the tournament until the commit, and returns it freshly read. Its open pages update after the commit."""
    take_advisory_lock(f"tournament {tournament_id}")
    TournamentChanged().publish_on_commit(tournament_id)
    return Tournament.objects.select_related("organiser").get(pk=tournament_id)
