"""A browser remembers who has logged in on it, so that a stranger's wrong passwords cannot lock them out of it.

It also remembers the era: the password under which that was. A former intruder's browser stays in an old one.
"""

from datetime import timedelta
from urllib.parse import parse_qsl

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode

from accounts.decorators import viewer_of
from config.web.http import View, middleware

COOKIE = "known_to"
MOST_PLAYERS = 20
KEPT_FOR = timedelta(days=400)  # the longest that browsers allow


def era_of(request: HttpRequest, player_id: int) -> str:
    """Empty if the player has never logged in on this browser."""
    return _eras(request).get(str(player_id), "")


@middleware
def remember(get_response: View, request: HttpRequest) -> HttpResponse:
    before = viewer_of(request)
    response = get_response(request)
    if player := viewer_of(request) or before:  # they may just have logged in, or out
        era = salted_hmac("era", player.get_session_auth_hash()).hexdigest()[:8]
        if era != era_of(request, player.pk):
            eras = urlencode(list((_eras(request) | {str(player.pk): era}).items())[-MOST_PLAYERS:])
            secure = settings.SESSION_COOKIE_SECURE
            response.set_signed_cookie(COOKIE, eras, max_age=KEPT_FOR, secure=secure, httponly=True, samesite="Lax")
    return response


def _eras(request: HttpRequest) -> dict[str, str]:
    return dict(parse_qsl(request.get_signed_cookie(COOKIE, default="")))
