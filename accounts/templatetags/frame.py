"""Tags and filters that every template has without `{% load %}`, mostly for the header and for links to log in."""

from urllib.parse import quote

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode

from accounts.models import User
from accounts.players.badges import Badge
from accounts.sessions.browser_history import is_private
from accounts.sessions.pending_actions import describe_pending_action
from config.web.addresses import Link
from config.web.http import home

register = template.Library()
register.simple_tag(home)
register.filter(is_private)

# The place in the site's navigation that a page belongs to, by the first part of its path.
_PLACES = {
    "": "lobby",
    "tables": "lobby",
    **{name: name for name in ("people", "rules", "groups", "tournaments")},
    **dict.fromkeys(("more", "leaderboard", "daily", "training", "watch", "fairness", "local"), "more"),
    **dict.fromkeys(("privacy", "terms", "fair-play", "contact"), "more"),
}


@register.filter
def badge(player: User) -> Badge:
    return Badge.of(player)


@register.filter
def current_place(request: HttpRequest) -> str:
    return _PLACES.get(request.path.split("/")[1], "") if request else ""


@register.filter
def link_for_others(request: HttpRequest) -> str:
    return Link.to(request, request.path).shared


@register.filter
def this_page(request: HttpRequest) -> str:
    """The page's URL. For a form that came back with errors, `next` is taken from the posted fields."""
    if request.method == "POST" and (page := request.POST.get("next")):
        return f"{request.path}?{urlencode({'next': page})}"
    return request.get_full_path()


@register.filter
def login_link(request: HttpRequest) -> str:
    page = request.get_full_path()
    if page.startswith("/accounts/"):  # This is a login page itself, so its destination is passed on.
        page = _next(request) or ""
    elif page == home():
        page = ""
    return reverse("account_login") + (f"?next={quote(page)}" if page else "")


@register.filter
def session_digest(request: HttpRequest) -> str:
    """A digest that changes with the session. A push subscription belongs to one session, so the script needs it."""
    key = request.session.session_key if request and request.user.is_active else None
    return salted_hmac("login mark", key).hexdigest()[:8] if key else ""


@register.filter
def pending_action(request: HttpRequest) -> str:
    return describe_pending_action(request, _next(request))


def _next(request: HttpRequest) -> str | None:
    return request.POST.get("next") or request.GET.get("next")
