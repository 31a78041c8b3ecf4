from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.decorators import player_action
from accounts.models import User
from accounts.notices.mail import subscriptions
from accounts.players.sanctions import open_to_sanctioned


@open_to_sanctioned
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def unsubscribe(request: HttpRequest) -> HttpResponse:
    """One-click unsubscribing, as RFC 8058 has it.

    A mail provider posts with no cookie and follows no redirect, so the token is the only proof. A GET changes nothing,
    because virus scanners open every link in a mail. The page names nobody, because a mail may have been forwarded.
    """
    owner = subscriptions.owner_of(request.GET.get("token", ""))
    if owner and request.method == "POST":
        subscriptions.unsubscribe(owner)
    context = {"is_known": bool(owner), "is_subscribed": owner and owner.wants_mail}
    return render(request, "accounts/unsubscribe.html", context, status=200 if owner else 404)


@player_action
def resume(request: HttpRequest, player: User) -> HttpResponse:
    subscriptions.resume(player)
    messages.success(request, _("E-mail is no longer paused."))
    return redirect("account")
