"""Logging in replaces the session and CSRF cookies. A late response to an earlier request must not undo that."""

from hashlib import sha256

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from config.web.http import View, middleware

_SECONDS_LATE = 30


@middleware
def protect_login_cookies(get_response: View, request: HttpRequest) -> HttpResponse:
    """Removes those cookies from a response if they could overwrite the ones that a login has just set."""
    response = get_response(request)
    session, token = (response.cookies.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME))
    # Before its first session, a browser is known by its CSRF cookie.
    old_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME) or request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    if session is not None and old_key:
        if SESSION_KEY in request.session:
            if session.value != old_key:  # A login has replaced the key.
                cache.set(_replaced_key(old_key), True, _SECONDS_LATE)
        elif _could_undo_a_login(request, old_key, session.value):
            del response.cookies[settings.SESSION_COOKIE_NAME]
    # Sending the same token back would only extend its year, and could overwrite the one that a login has just set.
    if token and token.value == request.COOKIES.get(token.key):
        del response.cookies[token.key]
    return response


def _could_undo_a_login(request: HttpRequest, old_key: str, new_key: str) -> bool:
    if hasattr(request, "has_logged_out"):  # `accounts.receivers` sets it. A logout must always clear the cookie.
        return False
    return new_key in ("", old_key) or cache.get(_replaced_key(old_key), False)


def _replaced_key(key: str) -> str:
    return f"replaced-session:{sha256(ascii(key).encode()).hexdigest()}"
