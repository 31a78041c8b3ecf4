"""A form that is sent twice is handled once, and the repeat gets the first response.

Django masks the CSRF token anew for each rendering, so the token identifies one copy of one page. A repeat is a request
equal to the last one from that copy. Only redirects are remembered, because a refused form changed nothing.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.cookies import SimpleCookie
from typing import NamedTuple

from django import db
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import Resolver404, resolve
from django.utils.crypto import salted_hmac

from accounts.sessions.store import SessionStore
from config.web.http import View, middleware

SECONDS_TO_REMEMBER = 20
SECONDS_TO_WAIT = 15


class _Answer(NamedTuple):
    request: str
    browsers: list[tuple[str, ...]]  # who may get it again: the sender, with or without the response's cookies
    location: str
    cookies: SimpleCookie


def repeatable(view: View) -> View:
    """Exempts a view that can itself tell a double click from a deliberate second request."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


@middleware
def answer_once(get_response: View, request: HttpRequest) -> HttpResponse:
    """This must come before the session and CSRF middleware, because a login changes both cookies between clicks."""
    if not _is_guarded(request):
        return get_response(request)
    page = f"form:{_digest(request.POST['csrfmiddlewaretoken'])}"
    asked, browser = _digest([request.get_full_path(), list(request.POST.lists())]), _browser(request.COOKIES)
    with _locked(page):
        earlier: _Answer | None = cache.get(page)
        if earlier and earlier.request == asked and browser in earlier.browsers:
            again = HttpResponseRedirect(earlier.location)
            again.cookies = earlier.cookies
            return again
        response = get_response(request)
        if response.status_code == 302:
            later = _browser(request.COOKIES | {name: each.value for name, each in response.cookies.items()})
            answer = _Answer(asked, [browser, later], response["Location"], response.cookies)
            cache.set(page, answer, SECONDS_TO_REMEMBER)
        elif earlier:
            cache.delete(page)
        return response


def _is_guarded(request: HttpRequest) -> bool:
    """Whether to check for a repeat. A script that sends the cookie's unmasked token means every request."""
    if request.method == "POST" and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH:
        with suppress(Resolver404, db.Error):  # The view will report these errors.
            return not (getattr(resolve(request.path_info).func, "is_repeatable", False) and _has_a_session(request))
    return False


def _has_a_session(request: HttpRequest) -> bool:
    """Whether the cookie names a live session. Without one, a `repeatable` view cannot recognise a repeat."""
    session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    if session.session_key:
        session.load()  # This clears a key that is unknown or has expired.
    return bool(session.session_key)


def _browser(cookies: dict[str, str]) -> tuple[str, ...]:
    return tuple(cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME))


def _digest(value: object) -> str:
    return salted_hmac("repeats", ascii(value), algorithm="sha256").hexdigest()


@contextmanager
def _locked(page: str) -> Iterator[None]:
    # The key expires, so a process that dies holds nobody up for longer.
    while not cache.add(f"{page}:busy", True, SECONDS_TO_WAIT):
        time.sleep(0.02)
    try:
        yield
    finally:
        cache.delete(f"{page}:busy")
