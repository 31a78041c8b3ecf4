"""Passkeys, on allauth's WebAuthn support. A passkey stands in for the password and for the second factor's code.

allauth would make it a second factor too. A player who added one to get back in could then no longer log in with
their password on another device, so `SecondFactorAdapter` does not count it as one.
"""

import time
from ipaddress import ip_address
from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import get_adapter
from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from allauth.mfa.webauthn.internal.auth import WebAuthn
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.translation import gettext_lazy as _

from accounts.login.second_factor import end_other_sessions
from accounts.models import User, lock
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal

MOST = 10


def passkeys_of(player: User) -> QuerySet[Authenticator]:
    return Authenticator.objects.filter(user=player, type=Authenticator.Type.WEBAUTHN).order_by("pk")


def work_at(request: HttpRequest) -> bool:
    """Browsers allow passkeys only over https or on localhost, and never at an IP address."""
    host = split_domain_port(request.get_host())[0]
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        return request.is_secure() or host == "localhost"
    return False


def just_used(request: HttpRequest, player: User) -> list[int]:
    """The ids of the passkeys with which this session has just proved itself. Logging in is no proof."""
    return [
        record["id"]
        for record in get_authentication_records(request, player)
        if record.get("type") == Authenticator.Type.WEBAUTHN
        and record.get("reauthenticated")
        and time.time() - record["at"] < app_settings.REAUTHENTICATION_TIMEOUT
    ]


def remove_unproven(request: HttpRequest, player: User) -> None:
    """A new password or second factor must lock out an intruder, who may have added a passkey with the old password."""
    if passkeys_of(player).exclude(pk__in=just_used(request, player)).delete()[0]:
        words = _("Any passkey that you did not just use was removed, in case it was not yours. You can add it again.")
        messages.warning(request, words)


def check_has_room(player: User) -> None:
    if passkeys_of(player).count() >= MOST:
        raise Refusal("too_many_passkeys", _("You have %(most)d passkeys. Remove one to add another."), most=MOST)


def add(player: User, credential: dict[str, Any]) -> None:
    _save(player, credential)
    get_adapter().send_notification_mail("mfa/email/webauthn_added", player)


@retried_transaction
def _save(player: User, credential: dict[str, Any]) -> None:
    if lock(player.pk)[0].deleted_at is None:
        check_has_room(player)
        WebAuthn.add(player, "", credential)


def remove(request: HttpRequest, player: User, passkey_id: str) -> None:
    """It also logs out the other devices, since the passkey may be on a lost phone, or be an intruder's."""
    passkey = next((each for each in passkeys_of(player) if str(each.pk) == passkey_id), None)
    if passkey is None:
        raise Refusal("no_such_passkey", _("That passkey has been removed already."))
    passkey.delete()
    end_other_sessions(request, player)
    get_adapter().send_notification_mail("mfa/email/webauthn_removed", player)
