from functools import cache, partial
from zoneinfo import available_timezones

from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.utils import timezone, translation

from accounts.decorators import viewer_of
from accounts.login.second_factor import ask_if_not_shown
from accounts.models import User
from accounts.players.sanctions import sanction_behind, tell_why
from config.web.http import View, middleware


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


@middleware
def preferences(get_response: View, request: HttpRequest) -> HttpResponse:
    """A player's own language and time zone come before the browser's."""
    player = viewer_of(request)
    if player and not player.browser_language and "Accept-Language" in request.headers:
        # This happens once for an account. Mail and the previews of its pages have no browser to ask.
        player.browser_language = request.LANGUAGE_CODE
        User.objects.filter(pk=player.pk).update(browser_language=player.browser_language)
    if player and player.language:
        translation.activate(player.language)
        request.LANGUAGE_CODE = player.language
    zone = (player and player.time_zone) or request.COOKIES.get("time_zone")
    with timezone.override(zone if zone in time_zones() else None):
        return get_response(request)


@middleware
def shut_out(get_response: View, request: HttpRequest) -> HttpResponse:
    """Until a suspended or banned player logs out, every page says why. Only their own data stays within reach."""
    sanction = sanction_behind(request)
    if sanction is None:
        return get_response(request)
    assert sanction.player
    request.user = sanction.player
    route = is_valid_path(request.path_info)
    is_open = route and hasattr(route.func, "is_open_to_the_shut_out")
    return preferences(get_response if is_open else partial(tell_why, sanction=sanction))(request)


@middleware
def second_factor(get_response: View, request: HttpRequest) -> HttpResponse:
    """Or the password alone would be enough to read the recovery codes, or to turn it off."""
    player = viewer_of(request)
    if player and request.path == "/accounts/2fa/totp/activate/" and is_mfa_enabled(player):
        return redirect("mfa_index")  # allauth would answer the Back button with "Turn it off"
    if player and request.path.startswith(("/accounts/2fa/totp/", "/accounts/2fa/recovery-codes/")):
        return ask_if_not_shown(request, player) or get_response(request)
    return get_response(request)
