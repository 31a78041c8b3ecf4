"""The site's key for pushes, and the tokens (VAPID, RFC 8292) that it signs."""

from datetime import timedelta
from email.utils import parseaddr
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from py_vapid import Vapid

from accounts.models import PushKey, PushToken

TOKEN_RENEWED_AFTER = timedelta(hours=2)
TOKEN_VALID_FOR = timedelta(hours=12)


def signer() -> Vapid:
    """Loads the site's key, and creates it on first use. It is not cached, since a restore may bring another."""
    vapid: Vapid = Vapid.from_pem(PushKey.objects.get_or_create(pk=1, defaults={"key": _new_key})[0].key.encode())
    vapid.conf["no-strict"] = True  # Otherwise py_vapid refuses a contact address whose host has no dot.
    return vapid


def public_key() -> str:
    return urlsafe_base64_encode(signer().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def authorization_for(endpoint: str) -> str:
    """The Authorization header for a push. It is stored, so that other processes and restarts use the same one."""
    parts, now = urlsplit(endpoint), timezone.now()
    audience = f"{parts.scheme}://{parts.netloc}"

    def sign() -> str:
        contact = f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"
        claims = {"aud": audience, "sub": contact, "exp": int((now + TOKEN_VALID_FOR).timestamp())}
        return str(signer().sign(claims)["Authorization"])

    token, _ = PushToken.objects.get_or_create(audience=audience, defaults={"authorization": sign, "signed_at": now})
    # A token from the future was signed before the clock was set back, and would seem to last too long.
    if abs(now - token.signed_at) >= TOKEN_RENEWED_AFTER or not token.authorization.endswith(public_key()):
        # When processes renew it at once, the first one wins, and all use that one's token.
        unchanged = PushToken.objects.filter(audience=audience, authorization=token.authorization)
        unchanged.update(authorization=sign(), signed_at=now)
        token.refresh_from_db()
    return token.authorization


def forget_expired_tokens() -> None:
    PushToken.objects.filter(signed_at__lt=timezone.now() - TOKEN_VALID_FOR).delete()


def _new_key() -> str:
    vapid = Vapid()
    vapid.generate_keys()
    return str(vapid.private_pem().decode())
