from functools import cache
from zoneinfo import available_timezones

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone, translation

from accounts.decorators import View, viewer_of
from accounts.sanctions import sanctions_of, tell_why
from accounts.second_factor import ask_if_not_shown


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def preferences(get_response: View) -> View:
    """A player's own language and time zone come before the browser's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        player = viewer_of(request)
        if player and player.language:
            translation.activate(player.language)
            request.LANGUAGE_CODE = player.language
        zone = (player and player.time_zone) or request.COOKIES.get("time_zone")
        with timezone.override(zone if zone in time_zones() else None):
            return get_response(request)

    return middleware


def shut_out(get_response: View) -> View:
    """To Django, a suspended or banned player's session is a visitor's. Until they log out, every page says why."""

    def middleware(request: HttpRequest) -> HttpResponse:
        player_id = None if request.user.is_authenticated else request.session.get(SESSION_KEY)
        sanction = sanctions_of(player_id).first() if player_id else None
        if sanction is None or request.path == reverse("set_language"):
            return get_response(request)
        if (request.method, request.path) != ("POST", reverse("account_logout")):
            return tell_why(request, sanction)
        response = get_response(request)
        if response.status_code == 302:  # it passed the CSRF check
            request.session.flush()
        return response

    return middleware


def second_factor(get_response: View) -> View:
    """Or the password alone would be enough to read the recovery codes, or to turn it off."""

    def middleware(request: HttpRequest) -> HttpResponse:
        player = viewer_of(request)
        if player and request.path.startswith(("/accounts/2fa/totp/", "/accounts/2fa/recovery-codes/")):
            return ask_if_not_shown(request, player) or get_response(request)
        return get_response(request)

    return middleware
