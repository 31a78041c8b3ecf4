from functools import cache, partial
from zoneinfo import available_timezones

from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.utils import timezone, translation

from accounts.decorators import viewer_of
from accounts.login.second_factor import require_code
from accounts.models import User
from accounts.players.sanctions import sanction_of_session, sanction_page
from config.web.http import View, middleware


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


@middleware
def preferences(get_response: View, request: HttpRequest) -> HttpResponse:
    """Activates the player's language and time zone, which take precedence over the browser's."""
    player = viewer_of(request)
    if player and not player.browser_language and "Accept-Language" in request.headers:
        # The browser's language is saved once, because mail and link previews are made without a request from it.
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
    """Shows a suspended or banned player the reason in place of every page that is not `open_to_sanctioned`."""
    sanction = sanction_of_session(request)
    if sanction is None:
        return get_response(request)
    assert sanction.player
    request.user = sanction.player
    route = is_valid_path(request.path_info)
    is_open = route and hasattr(route.func, "is_open_to_sanctioned")
    return preferences(get_response if is_open else partial(sanction_page, sanction=sanction))(request)


@middleware
def second_factor(get_response: View, request: HttpRequest) -> HttpResponse:
    """Requires a code for the second factor's own pages, so that a password alone cannot read or disable it."""
    player = viewer_of(request)
    if player and request.path == "/accounts/2fa/totp/activate/" and is_mfa_enabled(player):
        return redirect("mfa_index")  # After the Back button, allauth would offer to turn it off.
    if player and request.path == "/accounts/2fa/recovery-codes/generate/" and not is_mfa_enabled(player):
        return redirect("mfa_index")  # allauth would give codes to a player who only has a passkey.
    if player and request.path.startswith(("/accounts/2fa/totp/", "/accounts/2fa/recovery-codes/")):
        return require_code(request, player) or get_response(request)
    return get_response(request)
