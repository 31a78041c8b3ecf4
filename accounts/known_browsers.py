"""A browser remembers who has logged in on it, so that a stranger's wrong passwords cannot lock them out of it."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.decorators import View, viewer_of

COOKIE = "known_to"
MOST_PLAYERS = 20
KEPT_FOR = timedelta(days=400)  # the longest that browsers allow


def knows(request: HttpRequest, player_id: int) -> bool:
    return str(player_id) in _players_of(request)


def remember(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        before = viewer_of(request)
        response = get_response(request)
        player = viewer_of(request) or before  # they may just have logged in, or out
        if player and not knows(request, player.pk):
            players = ".".join([*_players_of(request), str(player.pk)][-MOST_PLAYERS:])
            secure = settings.SESSION_COOKIE_SECURE
            response.set_signed_cookie(COOKIE, players, max_age=KEPT_FOR, secure=secure, httponly=True, samesite="Lax")
        return response

    return middleware


def _players_of(request: HttpRequest) -> list[str]:
    cookie = request.get_signed_cookie(COOKIE, default="")
    return cookie.split(".") if cookie else []
