"""Reactions to the signals of Django and allauth, such as closing a player's sockets when their session ends."""

from typing import Any

from allauth.account import signals as allauth
from allauth.account.authentication import get_authentication_records
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_removed
from django.contrib.auth import SESSION_KEY, user_logged_in, user_logged_out
from django.contrib.sessions.models import Session
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.authentication import AccountAdapter, invalidate_verification_links
from accounts.login import passkeys
from accounts.login.second_factor import SET_UP_HERE, end_other_sessions
from accounts.models import Device, User
from accounts.notices.mail.channel import drop_queued_links
from accounts.players import search, visitors
from accounts.players.events import refresh_pages
from accounts.sessions.tidying import drop_typed_names
from accounts.signals import account_erased


@receiver(post_delete, sender=Session)
def session_ended(instance: Session, **kwargs: Any) -> None:
    if player_id := instance.get_decoded().get(SESSION_KEY):
        Device.objects.filter(session_key=instance.pk).delete()
        refresh_pages(int(player_id), "session")


@receiver(post_save, sender=User)
def account_changed(instance: User, **kwargs: Any) -> None:
    refresh_pages(instance.pk, "session")


@receiver(post_save, sender=User)
def keep_name_searchable(instance: User, update_fields: frozenset[str] | None, raw: bool, **kwargs: Any) -> None:
    if not raw and (update_fields is None or "name_key" in update_fields):  # A fixture has its own endings.
        search.replace_endings(instance)


@receiver(authenticator_added)
def second_factor_added(request: HttpRequest, user: User, authenticator: Authenticator, **kwargs: Any) -> None:
    request.session[SET_UP_HERE] = True
    if authenticator.type == Authenticator.Type.TOTP:
        end_other_sessions(request, user)
        invalidate_verification_links(user)
        passkeys.remove_unproven(request, user)


@receiver(authenticator_removed)
def second_factor_removed(user: User, **kwargs: Any) -> None:
    """allauth would keep the recovery codes for as long as the player has a passkey."""
    Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()


@receiver(allauth.authentication_step_completed)
def step_completed(request: HttpRequest, user: User, **kwargs: Any) -> None:
    drop_typed_names(get_authentication_records(request, user))


@receiver(user_logged_out)
def logged_out(request: HttpRequest, **kwargs: Any) -> None:
    request.has_logged_out = True  # type: ignore[attr-defined]  # for `accounts.sessions.cookies`


@receiver([allauth.password_changed, allauth.password_reset])
def password_changed(request: HttpRequest, user: User, **kwargs: Any) -> None:
    invalidate_verification_links(user)
    passkeys.remove_unproven(request, user)


@receiver(allauth.password_reset)
def password_reset(user: User, **kwargs: Any) -> None:
    AccountAdapter().lift_lock_out(user)


@receiver(post_delete, sender=EmailAddress)
def address_gone(instance: EmailAddress, **kwargs: Any) -> None:
    drop_queued_links(instance.user_id, instance.email)


@receiver(allauth.email_removed)
def address_removed(user: User, email_address: EmailAddress, **kwargs: Any) -> None:
    if email_address.verified:
        AccountAdapter().send_notification_mail("account/email/email_deleted", user, email=email_address.email)


@receiver(account_erased)
def programs_erased(player: User, **kwargs: Any) -> None:
    """An owner's programs were erased in the same transaction, so they need the same clearing up."""
    for program in player.programs.all():
        account_erased.send(User, player=program)


user_logged_in.connect(visitors.hand_over)
