"""Logging in replaces two cookies. A request that set out before may be answered after, and must not undo that."""

from hashlib import sha256

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from config.web.http import View, middleware

_SECONDS_LATE = 30


@middleware
def spare_newer_ones(get_response: View, request: HttpRequest) -> HttpResponse:
    """Django sends the session's cookie with any change to it, and the CSRF token with whatever renders that."""
    response = get_response(request)
    session, token = (response.cookies.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME))
    # Before its first session, a browser is known by its CSRF cookie.
    old_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME) or request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    is_spared = False
    if session is not None and old_key:
        if SESSION_KEY not in request.session:
            is_spared = _could_undo_a_login(request, old_key, session.value)
        elif session.value != old_key:
            cache.set(_mark_of(old_key), True, _SECONDS_LATE)
    if is_spared:
        del response.cookies[settings.SESSION_COOKIE_NAME]
    # Sending the same token back would only extend its year, and could overwrite the one that a login has just set.
    if token and token.value == request.COOKIES.get(token.key):
        del response.cookies[token.key]
    return response


def note_logout(request: HttpRequest) -> None:
    request.has_logged_out = True  # type: ignore[attr-defined]


def _could_undo_a_login(request: HttpRequest, old_key: str, new_key: str) -> bool:
    if hasattr(request, "has_logged_out"):
        return False
    return new_key in ("", old_key) or cache.get(_mark_of(old_key), False)


def _mark_of(key: str) -> str:
    return f"replaced-session:{sha256(ascii(key).encode()).hexdigest()}"
