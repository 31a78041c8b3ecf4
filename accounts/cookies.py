"""Logging in replaces two cookies. A request that set out before may be answered after, and must not undo that."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.http import View, middleware


@middleware
def spare_newer_ones(get_response: View, request: HttpRequest) -> HttpResponse:
    """Django deletes the cookie of a session that has gone, and renews the CSRF token with whatever renders it."""
    response = get_response(request)
    session, token = (response.cookies.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME))
    is_outdated = session is not None and not session.value and not _logs_out(request)
    if is_outdated:
        del response.cookies[settings.SESSION_COOKIE_NAME]
    if token and token.value == request.COOKIES.get(token.key) and (is_outdated or "HX-Request" in request.headers):
        del response.cookies[token.key]
    return response


def _logs_out(request: HttpRequest) -> bool:
    return request.method == "POST" and request.session.modified
