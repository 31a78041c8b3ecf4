"""A cookie lists who has logged in on a browser, so that a stranger's wrong passwords cannot lock them out there.

Each entry has a tag that changes with the password. A former intruder's browser keeps an old tag, so its wrong
passwords are counted separately from the owner's.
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


def password_tag_of(request: HttpRequest, player_id: int) -> str:
    """The tag from the player's last login on this browser, or "" if they have never logged in on it."""
    return _password_tags(request).get(str(player_id), "")


@middleware
def remember_browser(get_response: View, request: HttpRequest) -> HttpResponse:
    before = viewer_of(request)
    response = get_response(request)
    if player := viewer_of(request) or before:  # they may just have logged in, or out
        tag = salted_hmac("era", player.get_session_auth_hash()).hexdigest()[:8]
        if tag != password_tag_of(request, player.pk):
            tags = urlencode(list((_password_tags(request) | {str(player.pk): tag}).items())[-MOST_PLAYERS:])
            secure = settings.SESSION_COOKIE_SECURE
            response.set_signed_cookie(COOKIE, tags, max_age=KEPT_FOR, secure=secure, httponly=True, samesite="Lax")
    return response


def _password_tags(request: HttpRequest) -> dict[str, str]:
    return dict(parse_qsl(request.get_signed_cookie(COOKIE, default="")))
