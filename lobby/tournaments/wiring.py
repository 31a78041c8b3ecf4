from accounts.decorators import Subject
from accounts.features import Slot, When
from accounts.live.chores import Chore
from accounts.live.consumer import SocketRoute
from accounts.live.database import slow_chores
from accounts.player_data import PlayerData
from accounts.sanctions import access_changed
from duels.services.changes import duel_ended
from duels.services.outages import outage_given_back
from duels.services.rulings import annulment_changed
from lobby.selectors import SharedList
from lobby.tournaments import kinds, notices, selectors
from lobby.tournaments.consumers import TournamentConsumer
from lobby.tournaments.models import Entrant, Pairing, Tournament
from lobby.tournaments.services import clock, organising, rounds, sanctions

WIRING = [
    SocketRoute("ws/tournaments/<int:tournament_id>/", TournamentConsumer),
    Subject("tournament_id", "tournament"),
    kinds.TOURNAMENT,
    notices.ROUNDS,
    notices.PAIRED,
    *notices.AboutATournament.all_in(notices),
    Chore(clock.advance_tournaments, 1, slow_chores),
    When(duel_ended, rounds.keep_forfeits),
    When(outage_given_back, clock.give_time_back),
    When(annulment_changed, clock.look_again_at),
    When(access_changed, sanctions.note_access),
    PlayerData(Tournament, "tournaments_organised", selectors.export_organised, organising.erase_name_from_titles),
    # These two hold no name, and others' standings rest on them, so they stay.
    PlayerData(Entrant, "tournaments", selectors.export_entries),
    PlayerData(Pairing, "tournament_rounds", selectors.export_pairings),
    SharedList("tournaments", "tournaments/live/lobby.html", selectors.for_the_lobby),
    Slot("lobby.lists", "tournaments/slots/lobby.html"),
    Slot("site.links", "tournaments/slots/link.html"),
    Slot("profile.figures", "tournaments/slots/profile.html"),
    Slot("rules.sections", "tournaments/slots/rules.html"),
    Slot("table.actions", "tournaments/slots/actions.html"),
    Slot("table.dialogs", "tournaments/slots/dialogs.html"),
    Slot("table.result", "tournaments/slots/result.html"),
]
