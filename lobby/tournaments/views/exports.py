from dataclasses import asdict

from babel import Locale
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.web import limits
from config.web.api import endpoint
from duels.selectors.viewing import public_name
from lobby.tournaments.presenters.spreadsheet import locale_of_browser, standings_csv
from lobby.tournaments.rules.standings import best_play
from lobby.tournaments.selectors.lists import tournament_or_404
from lobby.tournaments.selectors.state import read_state


@require_safe
@never_cache
def spreadsheet(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament, wanted = tournament_or_404(tournament_id), request.GET.get("language", "")
    if wanted in dict(settings.LANGUAGES):
        language, locale = wanted, None
    else:
        language, locale = request.LANGUAGE_CODE, locale_of_browser(request.headers.get("Accept-Language", ""))
    with translation.override(language):
        content = standings_csv(read_state(tournament), locale or Locale.parse(language, sep="-"))
    response = HttpResponse(content, content_type="text/csv; charset=utf-8")
    name = slugify(f"{tournament.name} {tournament.pk}")
    response["Content-Disposition"] = str(content_disposition_header(True, f"{name}.csv"))
    return response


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
