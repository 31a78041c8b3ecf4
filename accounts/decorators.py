"""Decorators for views that need a player."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.players.visitors import player_or_visitor
from accounts.sessions.pending_actions import ask_to_log_in
from config.web.http import View, home, previous_page
from config.web.refusals import Refusal


def viewer_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def player_page(view: View, find: Callable[[HttpRequest], User | None] = viewer_of) -> View:
    """Passes the player as the view's second argument. Anybody else is sent to log in, and then comes back."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        player = find(request)
        if player:
            return view(request, player, **kwargs)
        is_fragment = "HX-Request" in request.headers
        return ask_to_log_in(request, _previous_path(request) if is_fragment else request.get_full_path())

    return never_cache(wrapper)


def player_action(view: View, find: Callable[[HttpRequest], User | None] = viewer_of) -> View:
    """Like `player_page`, for a button. A `Refusal` becomes a message on the page that has the button."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":  # Somebody has opened the button's address, perhaps from their history.
            return redirect(home())
        player = find(request)
        if player is None:
            page_of = getattr(view, "page_after_login", None)
            return ask_to_log_in(request, page_of(kwargs) if page_of else _previous_path(request))
        try:
            return view(request, player, **kwargs)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(previous_page(request))

    return wrapper


def returns_to(route: str, argument: str) -> Callable[[View], View]:
    """Names the route to show after logging in, in place of the previous page. Put it below `player_action`."""

    def mark(view: View) -> View:
        view.page_after_login = lambda kwargs: reverse(route, args=[kwargs[argument]])  # type: ignore[attr-defined]
        return view

    return mark


def player_or_visitor_page(view: View) -> View:
    """Like `player_page`, but also accepts a visitor who has played without an account."""
    return player_page(view, player_or_visitor)


def player_or_visitor_action(view: View) -> View:
    """Like `player_action`, but also accepts a visitor who has played without an account."""
    return player_action(view, player_or_visitor)


def _previous_path(request: HttpRequest) -> str:
    return urlsplit(previous_page(request))._replace(scheme="", netloc="").geturl()


def player_or_404(name: str) -> User:
    return get_object_or_404(User.objects.named(name).select_related("rating"))
