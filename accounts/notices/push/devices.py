"""Which browsers get a player's pushes."""

import re
from datetime import timedelta
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _

from accounts.models import DeadEndpoint, Device, User, lock
from config.db.transactions import retried_transaction

MOST_DEVICES = 10
DEAD_REMEMBERED_FOR = timedelta(days=90)  # as long as a login lasts
_SECRET_BYTES = 16


def is_push_service(endpoint: str) -> bool:
    """Whether the server may post to this URL from a browser. The whole URL is matched, since parsers disagree."""
    return re.fullmatch(rf"(?:{settings.PUSH_SERVICES})/[\w\-.~%:/?=&+]+", endpoint, re.ASCII) is not None


def service_of(endpoint: str) -> str:
    """The push service's domain without subdomains, because one service may have any number of hosts."""
    return ".".join(urlsplit(endpoint).netloc.split(".")[-2:])


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=2000, strip=False)
    p256dh = forms.CharField(max_length=88)
    auth = forms.CharField(max_length=24)

    def clean_endpoint(self) -> str:
        if not is_push_service(self.cleaned_data["endpoint"]):
            raise forms.ValidationError(_("This browser uses a push service that Duelo does not know."))
        if DeadEndpoint.objects.filter(pk=_digest(self.cleaned_data["endpoint"])).exists():
            raise forms.ValidationError(_("The push service has ended this browser's subscription."), code="dead")
        return str(self.cleaned_data["endpoint"])

    def clean(self) -> None:
        if self.errors:
            return
        try:
            key, secret = (urlsafe_base64_decode(self.cleaned_data[name]) for name in ("p256dh", "auth"))
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key)
        except ValueError:
            key = secret = b""
        if not (key.startswith(b"\x04") and len(secret) == _SECRET_BYTES):
            raise forms.ValidationError(_("The browser's keys are not valid."))
        self.cleaned_data |= {"p256dh": urlsafe_base64_encode(key), "auth": urlsafe_base64_encode(secret)}


@retried_transaction
def subscribe(player: User, session_key: str, language: str, endpoint: str, p256dh: str, auth: str) -> None:
    """Saves the browser's subscription. A browser has only one, so any earlier login on it loses its pushes."""
    lock(player.pk)
    this: dict[str, Any] = {"player": player, "session_key": session_key, "endpoint": endpoint}
    Device.objects.filter(Q(session_key=session_key) | Q(endpoint=endpoint)).exclude(**this).delete()
    fields = {"public_key": p256dh, "secret": auth, "language": language, "added_at": timezone.now()}
    Device.objects.update_or_create(**this, defaults=fields | {"auth_hash": player.get_session_auth_hash()})
    oldest = player.devices.order_by("-added_at").values_list("pk", flat=True)[MOST_DEVICES:]
    Device.objects.filter(pk__in=list(oldest)).delete()


@retried_transaction
def drop_as_dead(device_id: int) -> None:
    """Deletes the device but remembers its endpoint, so that a browser which offers it again is told to renew it."""
    if device := Device.objects.filter(pk=device_id).first():
        DeadEndpoint.objects.get_or_create(pk=_digest(device.endpoint))
        device.delete()


def forget_dead_endpoints() -> None:
    DeadEndpoint.objects.filter(noted_at__lt=timezone.now() - DEAD_REMEMBERED_FOR).delete()


def _digest(endpoint: str) -> str:
    return sha256(endpoint.encode()).hexdigest()


def logged_in(player: User) -> list[Device]:
    """The player's devices whose session is still valid."""
    devices = Device.objects.filter(player=player.pk) if player.is_active else []
    return [each for each in devices if each.auth_hash == player.get_session_auth_hash() and _has_a_session(each)]


def _has_a_session(device: Device) -> bool:
    return Session.objects.filter(pk=device.session_key, expire_date__gt=timezone.now()).exists()


def export_devices(player: User) -> list[dict[str, object]]:
    """The devices for the player's download. Their endpoints and keys are secrets, and are left out."""
    return [{"added_at": each.added_at, "service": service_of(each.endpoint)} for each in player.devices.all()]
