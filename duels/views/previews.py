from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.decorators import player_or_404
from config.web import limits
from duels.presenters import previews
from duels.presenters.pictures import png_of
from duels.ratings.statistics import tally_of
from duels.selectors.duels import duel_or_404

_CACHE_SECONDS = 300


@require_safe
def site(request: HttpRequest) -> HttpResponse:
    return _picture(request, previews.of_site(previews.language_for(request, None)))


@require_safe
def duel(request: HttpRequest, duel_id: str) -> HttpResponse:
    found = duel_or_404(duel_id)
    return _picture(request, previews.of_duel(found, previews.language_for(request, found.host)))


@require_safe
def player(request: HttpRequest, name: str) -> HttpResponse:
    found = player_or_404(name)
    return _picture(request, previews.of_player(found, tally_of(found), previews.language_for(request, found)))


def _picture(request: HttpRequest, preview: previews.Preview) -> HttpResponse:
    if not limits.PREVIEWS.allows(limits.network_of(request.META["REMOTE_ADDR"])):
        why = f"The limit is {limits.PREVIEWS.times} pictures in {limits.PREVIEWS.seconds} seconds.\n"
        return HttpResponse(why, "text/plain", status=429, headers={"Retry-After": str(limits.PREVIEWS.seconds_left)})
    return HttpResponse(png_of(preview), "image/png", headers={"Cache-Control": f"max-age={_CACHE_SECONDS}"})
