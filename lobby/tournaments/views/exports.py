from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.web import limits
from config.web.api import endpoint
from duels.selectors.viewing import public_name
from lobby.tournaments.presenters.spreadsheet import csv_response, standings_rows
from lobby.tournaments.rules.standings import best_play
from lobby.tournaments.selectors.lists import tournament_or_404
from lobby.tournaments.selectors.state import read_state


@require_safe
@never_cache
def spreadsheet(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_or_404(tournament_id)
    return csv_response(request, f"{tournament.name} {tournament.pk}", lambda: standings_rows(read_state(tournament)))


@endpoint(limits.API_REQUESTS, not_found="No tournament has that id.")
def api(request: HttpRequest, tournament_id: int) -> HttpResponse:
    state = read_state(tournament := tournament_or_404(tournament_id))
    names: dict[int | None, str] = {pk: public_name(entrant.player) for pk, entrant in state.entrants.items()}
    return JsonResponse(
        {
            "id": tournament.pk,
            "name": tournament.name,
            "organiser": public_name(tournament.organiser),
            "status": tournament.status,
            "cancelled": tournament.cancelled,
            "terms": asdict(tournament.terms),
            "starts_at": tournament.starts_at,
            "planned_rounds": tournament.rounds,
            "rounds": [
                [{"players": [names.get(pk) for pk in board.pair], "duel": board.duel_id} for board in boards]
                for boards in state.rounds
            ],
            "standings": [
                {"name": names[each.player_id], "place": each.place, "points": each.points, "margin": each.margin}
                | {"lost": each.lost_per_card, "results": [score.mark for score in each.scores]}
                for each in state.standings
            ],
            "best_play": [names[each.player_id] for each in best_play(state.standings) if tournament.has_final_places],
        }
    )
