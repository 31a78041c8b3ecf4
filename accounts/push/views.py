"""What `push.js` asks of the server."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import limits
from accounts.decorators import player_action, viewer_of
from accounts.models import User
from accounts.push import devices, keys


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def subscription(request: HttpRequest) -> HttpResponse:
    """A GET has the site's public key, and a POST subscribes this browser."""
    if request.method != "POST":
        return JsonResponse({"key": keys.public_key()})
    player, form = viewer_of(request), devices.SubscriptionForm(request.POST)
    if not (player and request.session.session_key):
        return JsonResponse({"error": _("Log in first.")}, status=403)
    if not limits.SUBSCRIPTIONS.allows(player.pk):
        error = {"error": _("That was tried too often. Try again within the hour.")}
        return JsonResponse(error, status=429, headers={"Retry-After": str(limits.SUBSCRIPTIONS.seconds_left)})
    if not form.is_valid():
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)
    devices.subscribe(player, request.session.session_key, request.LANGUAGE_CODE, **form.cleaned_data)
    return JsonResponse({})


@player_action
def unsubscribe(request: HttpRequest, player: User) -> HttpResponse:
    player.devices.filter(session_key=request.session.session_key or "").delete()
    return JsonResponse({})
