from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from accounts.decorators import viewer_of

View = Callable[[HttpRequest], HttpResponse]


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
