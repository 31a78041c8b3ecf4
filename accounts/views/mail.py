"""The pages about e-mail. They say what became of a mail, unless that would reveal who has an account."""

import time
from typing import Any

from allauth.account import views as allauth
from django.contrib import messages
from django.db import IntegrityError
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.decorators import player_action
from accounts.models import User
from accounts.notices.mail import channel as mail
from accounts.notices.mail import subscriptions
from accounts.players.sanctions import open_to_sanctioned

SECONDS_FOR_A_RESET = 0.3  # far longer than it takes to find an account and store its mail


class EmailView(allauth.EmailView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        offered = {"action_remove"} if mail.is_off() else {"action_add", "action_send", "action_remove"}
        clicked = {name for name in request.POST if name.startswith("action_")}
        if len(clicked) != 1 or not clicked <= offered:
            return redirect("account_email")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Form) -> HttpResponse:
        try:
            return super().form_valid(form)
        except IntegrityError:  # another request has just added it
            return redirect("account_email")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)  # type: ignore[no-untyped-call]
        if address := context["new_emailaddress"]:
            context["mail_status"] = mail.status_of(address)
        return context | {"mail_is_off": mail.is_off()}


class _StaysLoggedIn:
    def logout(self) -> None:
        """Does nothing. allauth would log out whoever opens another player's link, but our page says whose it is."""


class ConfirmEmailView(_StaysLoggedIn, allauth.ConfirmEmailView):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, **kwargs)
        except (Http404, IntegrityError):  # the page says that the link is used, or that the address is another's
            return redirect(request.path)


class ResetView(allauth.PasswordResetView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Every accepted request takes equally long, so its timing does not show whether an account has the address."""
        if mail.is_off():
            return redirect("account_reset_password")
        answer_at = time.monotonic() + SECONDS_FOR_A_RESET
        response: HttpResponse = super().post(request, *args, **kwargs)
        # A refusal does not wait. Nothing limits refusals, and each would hold a place in the queue for logins.
        if isinstance(response, HttpResponseRedirect):
            time.sleep(max(0, answer_at - time.monotonic()))
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"mail_is_off": mail.is_off()}


class ResetSentView(allauth.PasswordResetDoneView):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if mail.is_off():
            return redirect("account_reset_password")
        return super().get(request, *args, is_printed=mail.is_printed(), **kwargs)


class NewPasswordView(_StaysLoggedIn, allauth.PasswordResetFromKeyView):
    pass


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
