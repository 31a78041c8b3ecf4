"""Final places. They are stored, so that a profile need not compute any standings."""

from accounts.notices.inbox import notify
from lobby.tournaments import notices
from lobby.tournaments.models import Entrant, Tournament
from lobby.tournaments.selectors.state import TournamentState, read_state


def award(tournament: Tournament) -> None:
    """Stores the places when the tournament ends, and notifies everybody in the standings."""
    state, _ = store_places(tournament)
    for each in state.standings:
        _notify_of_place(state, each.player_id, notices.PLACED, notices.NOT_PLACED)


def recount(tournament: Tournament) -> None:
    """Updates the final places after a moderator's ruling, and notifies the players whose place has changed."""
    if tournament.has_final_places:
        state, moved = store_places(tournament)
        for player_id in moved:
            _notify_of_place(state, player_id, notices.PLACE_CHANGED, notices.PLACE_LOST)


def store_places(tournament: Tournament) -> tuple[TournamentState, list[int]]:
    """Returns the tournament's state, and the ids of the players whose place has changed."""
    state = read_state(tournament)
    moved = [each for each in state.entrants.values() if each.place != state.places.get(each.player_id)]
    for entrant in moved:
        entrant.place = state.places.get(entrant.player_id)
    Entrant.objects.bulk_update(moved, ["place"])
    return state, [each.player_id for each in moved]


def _notify_of_place(state: TournamentState, player_id: int, with_a_place: str, without_one: str) -> None:
    if place := state.places.get(player_id):
        notify(player_id, with_a_place, tournament=state.tournament.pk, place=place, players=len(state.places))
    else:
        notify(player_id, without_one, tournament=state.tournament.pk)
