from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_encode
from py_vapid import Vapid

from accounts.models import PushKey


def signer() -> Vapid:
    """The first process to need the key makes it. It is read each time, since a restore may bring another."""
    vapid: Vapid = Vapid.from_pem(PushKey.objects.get_or_create(pk=1, defaults={"key": _new_key})[0].key.encode())
    vapid.conf["no-strict"] = True  # or it refuses a contact at a host with no dot in its name
    return vapid


def public_key() -> str:
    return urlsafe_base64_encode(signer().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def _new_key() -> str:
    vapid = Vapid()
    vapid.generate_keys()
    return str(vapid.private_pem().decode())
