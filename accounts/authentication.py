"""The adapters for django-allauth: names that ignore case and accents, who may log in, and how mail is sent."""

import secrets
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.validators import MaxLengthValidator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.login import known_browsers
from accounts.models import User
from accounts.names import MAX_LENGTH, as_at_sign_up, fold, nearest_allowed, validate_name
from accounts.notices.mail import channel as mail
from accounts.players.sanctions import sanction_page, sanctions_of
from config.db.transactions import retried_transaction

LONGEST_ADDRESS = 254
_MESSAGES_BY_MAIL_STATUS = {
    mail.MailStatus.SENT: (messages.INFO, _("We sent a link to %(email)s. Open it to verify the address.")),
    mail.MailStatus.WAITING: (
        messages.WARNING,
        _("The link for %(email)s has not gone out yet: the mail server did not take it. We keep trying."),
    ),
    mail.MailStatus.REFUSED: (messages.ERROR, _("The mail server refused the link for %(email)s. Check the address.")),
    mail.MailStatus.PRINTED: (messages.WARNING, _("This site sends no mail. Ask whoever runs it for your link.")),
}


def _owner_of(name: str) -> User | None:
    return User.objects.named(name).first() or User.objects.formerly_named(name).first()


def _player_for_login(typed: str) -> User | None:
    """Finds the account for a typed name. "Ana Maria" finds `Ana_Maria`, and "Bot Ana" never finds a bot."""
    owner = _owner_of(typed)
    return owner if owner and not owner.is_bot else _owner_of(as_at_sign_up(typed))


def free_name_like(wanted: str) -> str:
    """Suggests a similar name that is allowed and not taken, or returns ""."""
    base = nearest_allowed(wanted)
    endings = ["", *map(str, range(2, 6)), str(secrets.randbelow(900) + 100)] if base else []
    alike = (base[: MAX_LENGTH - len(ending)] + ending for ending in endings)
    return next((name for name in alike if len(name) >= 3 and not _owner_of(name)), "")


@retried_transaction
def invalidate_verification_links(player: User) -> None:
    """Gives each unverified address a new id, which breaks its link. An intruder may have added their own."""
    for address in EmailAddress.objects.filter(user=player, verified=False):
        address.delete()
        address.save(force_insert=True)


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("That name is taken. Capitals and accents make no difference."),
        "username_password_mismatch": _("That name and password do not match."),
        "too_many_login_attempts": _("Too many wrong passwords. Try again in a few minutes."),
        "enter_current_password": _("That is not your password."),
        "incorrect_password": _("That is not your password."),
        "email_taken": _("Another account already uses that address."),
        "duplicate_email": _("Your account has that address already."),
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = str(User.normalize_username(username))
        validate_name(username)
        if not shallow and _owner_of(username):
            raise self.validation_error("username_taken")
        return username

    def clean_email(self, email: str) -> str:
        MaxLengthValidator(LONGEST_ADDRESS)(email)
        return email

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """Any address can go, since nobody logs in by it. allauth would keep a verified one while one is pending."""
        return True

    def set_password(self, user: AbstractBaseUser, password: str) -> None:
        user.set_password(password)
        user.save(update_fields=["password"])  # Saving the whole row could undo a ban made during the slow hashing.

    def is_safe_url(self, url: str) -> bool:
        try:
            return super().is_safe_url(url)
        except ValueError:  # The URL cannot be parsed.
            return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_reauthentication_methods(self, user: AbstractBaseUser | AnonymousUser) -> list[dict[str, Any]]:
        """A player who has a second factor must give its code or a passkey. Their password is not enough."""
        methods = super().get_reauthentication_methods(user)
        has_second_factor = any(method["id"] == "mfa_reauthenticate" for method in methods)
        return [method for method in methods if not (has_second_factor and method["id"] == "reauthenticate")]

    def pre_login(self, request: HttpRequest, user: AbstractBaseUser, **details: Any) -> HttpResponse | None:
        """A suspended or banned player logs in like any other, second factor included, to reach their data."""
        return None if sanctions_of(user.pk).exists() else super().pre_login(request, user, **details)

    def post_login(self, request: HttpRequest, user: AbstractBaseUser, **details: Any) -> HttpResponse:
        if not user.is_active:
            return self.respond_user_inactive(request, user)
        return super().post_login(request, user, **details)

    def respond_user_inactive(self, request: HttpRequest, user: AbstractBaseUser) -> HttpResponse:
        sanction = sanctions_of(user.pk).first()
        return sanction_page(request, sanction) if sanction else super().respond_user_inactive(request, user)

    def lift_lock_out(self, player: User) -> None:
        self._delete_login_attempts_cached_email(self.request, username=player.username)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        """Counts wrong passwords per account, under any of its names, but separately for its `known_browsers`."""
        name = credentials.get("username", "")
        owner = _player_for_login(name)
        if owner is None:
            return f"nobody:{fold(as_at_sign_up(name))}"
        return f"player:{owner.pk}:{known_browsers.password_tag_of(request, owner.pk)}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if not mail.is_off():
            message = self.render_mail(template_prefix, email, context)
            mail.send_in_background(message, context.get("user"), template_prefix)

    def send_password_reset_mail(self, user: Any, email: str, context: dict[str, Any]) -> None:
        """Only queues the mail. Waiting for the mail server would reveal that an account has the address."""
        message = self.render_mail(mail.RESET_LINK, email, context)
        mail.send_in_background(message, user, mail.RESET_LINK, at_once=False)

    def send_notification_mail(
        self, template_prefix: str, user: Any, context: dict[str, Any] | None = None, email: str | None = None
    ) -> None:
        """Never writes to an unverified address, which may be a stranger's."""
        if template_prefix.endswith("email_deleted") and not email:
            return  # `accounts.receivers` sends this mail, to the address that was removed.
        if not email and (address := EmailAddress.objects.get_verified(user)):
            email = address.email
        if email:
            self.send_mail(template_prefix, email, {"user": user, **(context or {})})

    def queue_notification_mail(self, template_prefix: str, user: User, context: dict[str, Any]) -> None:
        """Like `send_notification_mail`, for use in a transaction, which must not wait for the mail server."""
        if not mail.is_off() and (address := EmailAddress.objects.get_verified(user)):
            message = self.render_mail(template_prefix, address.email, {"user": user, **context})
            mail.send_in_background(message, user, at_once=False)

    def send_confirmation_mail(self, request: HttpRequest, emailconfirmation: Any, signup: bool) -> None:
        """Sends the link if the rate limits allow it, and tells the player whether the mail really went out."""
        address = emailconfirmation.email_address
        if not ratelimit.consume(request, action="link_again", key=str(address.pk)):
            messages.error(request, _("No new link was sent. You can ask for one every 3 minutes."))
        elif not ratelimit.consume(request, action="links_to_an_address", key=address.email):
            messages.error(request, _("No link was sent: that address has had too many. Try again within the hour."))
        else:
            super().send_confirmation_mail(request, emailconfirmation, signup)
            level, words = _MESSAGES_BY_MAIL_STATUS[mail.status_of(address)]
            messages.add_message(request, level, words % {"email": address.email})


class SecondFactorAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": _("That code is wrong, or has been used. Each works once: wait for the next one.")
    }

    def is_mfa_enabled(self, user: AbstractBaseUser, types: Any = None) -> bool:
        """Only the authenticator app counts, unless allauth asks about passkeys alone, to offer them as proof."""
        return super().is_mfa_enabled(
            user, types if types == [Authenticator.Type.WEBAUTHN] else [Authenticator.Type.TOTP]
        )

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return super().get_public_key_credential_rp_entity() | {"name": "Duelo"}

    def get_public_key_credential_user_entity(self, user: AbstractBaseUser) -> dict[str, Any]:
        """A device lists the passkey under the player's name. allauth would prefer their e-mail address."""
        return super().get_public_key_credential_user_entity(user) | {"name": user.get_username()}


class NameBackend(AuthenticationBackend):
    """Every session stores this class's dotted path. Moving or renaming it would log all players out."""

    def _authenticate_by_username(self, username: str, password: str) -> AbstractBaseUser | None:
        player = _player_for_login(username)
        return self._check_password(None if player and player.is_bot else player, password)

    def get_user(self, user_id: int) -> User | None:
        return User.objects.select_related("rating").filter(pk=user_id, is_active=True, is_bot=False).first()
