"""The prompt for the password, the code or a passkey. It says which action will follow, and runs exactly that one.

allauth keeps one interrupted request for the whole session and resumes it without showing it, so a second tab or an
earlier user of the browser could decide what the password confirms. Here each action has an id in its prompt's URL.
"""

import secrets
import time
from copy import copy
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ReauthenticationRequired
from allauth.mfa.base import views as allauth_mfa
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.forms import Form
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import resolve, reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import cached_property
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from accounts.models import User
from accounts.sessions.tidying import INTERRUPTED_REQUEST

SECONDS_TO_WAIT = 15 * 60
_MOST_WAITING = 5

# What can be resumed, by route and button name. Any other form only leads back to its page.
_ACTIONS = {
    ("account_email", "action_add"): _(
        "Next, a link goes to %(email)s. Whoever opens it makes that your address, and can then reset your password."
    ),
    ("account_email", "action_remove"): _("Next, %(email)s is removed from your account."),
    ("mfa_deactivate_totp", ""): _("Next, your second factor is turned off."),
    ("mfa_generate_recovery_codes", ""): _("Next, you get new recovery codes, and the old ones stop working."),
}
_PAGES = {
    "my_data": _("Next, all your data is downloaded to this device."),
    "download_data": _("Next, all your data is downloaded to this device."),
    "passkeys": _("Next, you can add or remove passkeys."),
    "mfa_activate_totp": _("Next, you can set up a second factor."),
    "mfa_deactivate_totp": _("Next, you can turn off your second factor."),
    "mfa_view_recovery_codes": _("Next, your recovery codes are shown."),
    "mfa_download_recovery_codes": _("Next, your recovery codes are downloaded to this device."),
    "mfa_generate_recovery_codes": _("Next, you can get new recovery codes."),
}


class Action(NamedTuple):
    """An interrupted form. Nothing else of it is kept, so a field that the prompt does not show has no effect."""

    route: str
    button: str
    email: str
    asked_at: float

    def __str__(self) -> str:
        return _ACTIONS[self.route, self.button] % {"email": self.email}

    def carry_out(self, request: HttpRequest) -> HttpResponse:
        request = copy(request)
        request.path = request.path_info = reverse(self.route)
        request.GET, request.POST = QueryDict(), QueryDict(urlencode({self.button: "", "email": self.email}))
        response: HttpResponse = resolve(request.path).func(request)
        return response


class ReauthenticationMiddleware(MiddlewareMixin):
    """Redirects to the prompt. It must follow allauth's middleware in the settings, to get the exception first."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, ReauthenticationRequired):
            return None
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        query = {"next": request.get_full_path()}
        if action := _action_of(request):
            query["action"] = secrets.token_urlsafe(12)
            _store(request.user.pk, _waiting(request.user.pk) | {query["action"]: action})
        return redirect(f"{get_adapter().get_reauthentication_methods(request.user)[0]['url']}?{urlencode(query)}")


class Prompt(FormView):  # type: ignore[type-arg]
    @cached_property
    def action(self) -> Action | None:
        player = self.request.user
        # A suspended or banned player gets this prompt too, but only to reach their data.
        return _waiting(player.pk).get(self.request.GET.get("action", "")) if player.is_active else None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        purpose = self.action or _PAGES.get(_route_of(get_next_redirect_url(self.request) or ""))
        return super().get_context_data(**kwargs) | {"purpose": purpose, "action_url": self.request.get_full_path()}

    def form_valid(self, form: Form) -> HttpResponse:
        # Otherwise allauth would resume a request that an earlier version of Duelo stored in the session.
        self.request.session.pop(INTERRUPTED_REQUEST, None)
        to_the_next_page = super().form_valid(form)
        if self.action:
            others = _waiting(self.request.user.pk)
            others.pop(self.request.GET["action"], None)
            _store(self.request.user.pk, others)
            return self.action.carry_out(self.request)
        if "action" in self.request.GET:
            messages.warning(self.request, _("That page was out of date, so nothing was changed. Please try again."))
        return to_the_next_page


class PasswordPrompt(Prompt, allauth.ReauthenticateView):
    pass


class CodePrompt(Prompt, allauth_mfa.ReauthenticateView):
    pass


def forget_waiting_actions(player_id: int) -> None:
    cache.delete(_cache_key(player_id))


def _action_of(request: HttpRequest) -> Action | None:
    posted_to = _route_of(request.path) if request.method == "POST" else None
    for route, button in _ACTIONS:
        if route == posted_to and (not button or button in request.POST):
            email = request.POST.get("email", "").strip().lower() if button else ""
            return Action(route, button, email, time.time())
    return None


def _route_of(page: str) -> str:
    """Finds a route's name by its path. `resolve` cannot, because our overrides of allauth's routes have no names."""
    routes = {*_PAGES, *(route for route, _button in _ACTIONS)}
    return next((route for route in routes if reverse(route) == urlsplit(page).path), "")


def _cache_key(player_id: object) -> str:
    """Actions wait in the cache, because the session's row would keep their e-mail address for months."""
    return f"waiting-actions:{player_id}"


def _waiting(player_id: object) -> dict[str, Action]:
    stored: dict[str, Action] = cache.get(_cache_key(player_id), {})
    return {key: action for key, action in stored.items() if time.time() - action.asked_at < SECONDS_TO_WAIT}


def _store(player_id: object, actions: dict[str, Action]) -> None:
    cache.set(_cache_key(player_id), dict(list(actions.items())[-_MOST_WAITING:]), SECONDS_TO_WAIT)
