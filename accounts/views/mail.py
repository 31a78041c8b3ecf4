"""django-allauth's pages about e-mail. They say what became of a mail, unless that would reveal who has an account."""

import time
from typing import Any

from allauth.account import views as allauth
from django.db import IntegrityError
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect

from accounts.notices.mail import channel as mail
from accounts.notices.mail.setup import mail_is_off

SECONDS_FOR_A_RESET = 0.3  # far longer than it takes to find an account and store its mail


class EmailView(allauth.EmailView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        offered = {"action_remove"} if mail_is_off() else {"action_add", "action_send", "action_remove"}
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
        return context | {"mail_is_off": mail_is_off()}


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
        if mail_is_off():
            return redirect("account_reset_password")
        answer_at = time.monotonic() + SECONDS_FOR_A_RESET
        response: HttpResponse = super().post(request, *args, **kwargs)
        # A refusal does not wait. Nothing limits refusals, and each would hold a place in the queue for logins.
        if isinstance(response, HttpResponseRedirect):
            time.sleep(max(0, answer_at - time.monotonic()))
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"mail_is_off": mail_is_off()}


class ResetSentView(allauth.PasswordResetDoneView):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if mail_is_off():
            return redirect("account_reset_password")
        return super().get(request, *args, is_printed=mail.is_printed(), **kwargs)


class NewPasswordView(_StaysLoggedIn, allauth.PasswordResetFromKeyView):
    pass
