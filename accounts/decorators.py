"""Views that need a player."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from accounts.features import declared
from accounts.http import View, home
from accounts.models import User
from accounts.presses import ask_to_log_in
from accounts.refusals import Refusal
from accounts.visitors import sitter_of

_Finder = Callable[[HttpRequest], User | None]


class Subject(NamedTuple):
    """A visitor who presses a button whose route has this argument comes to that subject's page after logging in."""

    argument: str
    route: str


def viewer_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def player_page(view: View, find: _Finder = viewer_of) -> View:
    """The view gets the player after the request. Anybody else logs in first, and then comes back."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        player = find(request)
        if player:
            return view(request, player, **kwargs)
        is_fragment = "HX-Request" in request.headers
        return ask_to_log_in(request, _path_of(previous_page(request)) if is_fragment else request.get_full_path())

    return never_cache(wrapper)


def player_action(view: View, find: _Finder = viewer_of) -> View:
    """Like `player_page`, for a button. A refusal is shown on the page where it was pressed."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":  # the address of a page that answered a button, opened again
            return redirect(home())
        player = find(request)
        if player is None:
            about = (reverse(route, args=[kwargs[name]]) for name, route in declared(Subject) if name in kwargs)
            return ask_to_log_in(request, next(about, _path_of(previous_page(request))))
        try:
            return view(request, player, **kwargs)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(previous_page(request))

    return wrapper


def sitter_page(view: View) -> View:
    """A `player_page` that a visitor with duels of their own may have too."""
    return player_page(view, sitter_of)


def sitter_action(view: View) -> View:
    """A `player_action` that a visitor may take at their own seat."""
    return player_action(view, sitter_of)


def previous_page(request: HttpRequest) -> str:
    page = str(request.META.get("HTTP_REFERER", ""))
    is_ours = page.startswith(("http://", "https://")) and url_has_allowed_host_and_scheme(page, request.get_host())
    return page if is_ours else home()


def _path_of(page: str) -> str:
    return urlsplit(page)._replace(scheme="", netloc="").geturl()
