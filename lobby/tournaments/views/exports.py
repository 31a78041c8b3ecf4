from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from lobby.tournaments.presenters.spreadsheet import csv_response, standings_rows
from lobby.tournaments.selectors.lists import tournament_or_404
from lobby.tournaments.selectors.state import read_state


@require_safe
@never_cache
def spreadsheet(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_or_404(tournament_id)
    return csv_response(request, f"{tournament.name} {tournament.pk}", lambda: standings_rows(read_state(tournament)))
