"""django-allauth's pages about e-mail, made to tell what became of a mail and to bear a repeat."""

from typing import Any

from allauth.account import views as allauth
from django.db import IntegrityError
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import mail
from accounts.forms import ADDRESS_TO_RESET


class EmailView(allauth.EmailView):
    def form_valid(self, form: Form) -> HttpResponse:
        try:
            return super().form_valid(form)
        except IntegrityError:  # another request has just added it
            return redirect("account_email")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)  # type: ignore[no-untyped-call]
        if address := context["new_emailaddress"]:
            context["fate"] = "printed" if mail.is_printed() else mail.fate_of(address.email, player=address.user)
        return context


class ConfirmEmailView(allauth.ConfirmEmailView):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, **kwargs)
        except (Http404, IntegrityError):  # the page says that the link is used, or that the address is another's
            return redirect(request.path)


class ResetSentView(allauth.PasswordResetDoneView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """Only while its mail is stuck can the page give away that an account has the address."""
        address = self.request.session.get(ADDRESS_TO_RESET, "")
        fate = "printed" if mail.is_printed() else mail.fate_of(address, kind=mail.RESET_LINK)
        return {**super().get_context_data(**kwargs), "fate": fate}
