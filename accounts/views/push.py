"""The endpoints that `push.js` and `worker.js` call."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.decorators import player_action, viewer_of
from accounts.models import User
from accounts.notices.push import devices, keys
from config.web import limits


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def subscription(request: HttpRequest) -> HttpResponse:
    """A GET tells what a browser needs in order to subscribe, and a POST subscribes it."""
    if request.method != "POST":
        return JsonResponse(_state_of(request))
    player, form = viewer_of(request), devices.SubscriptionForm(request.POST)
    if not (player and request.session.session_key):
        return JsonResponse({"error": _("Log in first.")}, status=403)
    if not limits.SUBSCRIPTIONS.allows(player.pk):
        error = {"error": _("That was tried too often. Try again within the hour.")}
        return JsonResponse(error, status=429, headers={"Retry-After": str(limits.SUBSCRIPTIONS.seconds_left)})
    if not form.is_valid():
        status = 410 if form.has_error("endpoint", "dead") else 400
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=status)
    devices.subscribe(player, request.session.session_key, request.LANGUAGE_CODE, **form.cleaned_data)
    return JsonResponse({})


def _state_of(request: HttpRequest) -> dict[str, str | None]:
    """The site's public key, and the endpoint to which this login's pushes go now, if there is one."""
    player = viewer_of(request)
    endpoints = {device.session_key: device.endpoint for device in devices.logged_in(player)} if player else {}
    state = {"key": keys.public_key(), "endpoint": endpoints.get(request.session.session_key or "")}
    if player and "csrf" in request.GET:  # The service worker has no page to take the token from.
        state["csrf"] = get_token(request)
    return state


@player_action
def unsubscribe(request: HttpRequest, player: User) -> HttpResponse:
    player.devices.filter(session_key=request.session.session_key or "").delete()
    return JsonResponse({})
