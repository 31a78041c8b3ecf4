from config.db.transactions import take_turns
from duels.services.changes import announce_tables
from lobby.tournaments.models import Tournament
from lobby.tournaments.services.events import TournamentChanged


def take(tournament_id: int) -> Tournament:
    """The tournament as it is now. Nobody else can change it until the commit, after which its pages look again."""
    take_turns(f"tournament {tournament_id}")
    TournamentChanged().publish_on_commit(tournament_id)
    announce_tables()
    return Tournament.objects.select_related("organiser").get(pk=tournament_id)
