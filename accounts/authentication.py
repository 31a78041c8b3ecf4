"""Teaches django-allauth that a name is the same whatever its case and accents."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts import mail
from accounts.models import User
from accounts.names import fold, validate_name
from accounts.sanctions import sanctions_of, tell_why


def _owner_of(name: str) -> User | None:
    return User.objects.named(name).first() or User.objects.formerly_named(name).first()


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("That name is taken. Capitals and accents make no difference."),
        "username_password_mismatch": _("That name and password do not match."),
        "too_many_login_attempts": _("Too many wrong passwords. Try again in a few minutes."),
        "enter_current_password": _("That is not your password."),
        "incorrect_password": _("That is not your password."),
        "email_taken": _("Another account already uses that address."),
    }

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        mail.send_in_background(self.render_mail(template_prefix, email, context))

    def respond_user_inactive(self, request: HttpRequest, user: AbstractBaseUser) -> HttpResponse:
        sanction = sanctions_of(user.pk).first()
        return tell_why(request, sanction) if sanction else super().respond_user_inactive(request, user)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = str(User.normalize_username(username))
        validate_name(username)
        if not shallow and _owner_of(username):
            raise self.validation_error("username_taken")
        return username

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        # Otherwise every spelling of a name would have its own count of wrong passwords.
        if "email" in credentials:  # a password reset, which lifts the owner's lock-out
            owner = User.objects.filter(email__iexact=credentials["email"]).first()
            return owner.name_key if owner else credentials["email"]
        return fold(credentials.get("username", ""))


class NameBackend(AuthenticationBackend):
    def _authenticate_by_username(self, username: str, password: str) -> AbstractBaseUser | None:
        return self._check_password(_owner_of(username), password)

    def get_user(self, user_id: int) -> User | None:
        return User.objects.select_related("rating").filter(pk=user_id, is_active=True).first()
