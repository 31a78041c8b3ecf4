"""Mail, as a channel of the outbox."""

from collections.abc import Callable
from enum import StrEnum
from smtplib import SMTPDataError, SMTPRecipientsRefused

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import timezone, translation

from accounts.mail_setup import mail_is_off
from accounts.models import Delivery, Notice, User
from accounts.outbox import Channel
from config import aliases

RESET_LINK = "account/email/password_reset_key"
_LINKS = [RESET_LINK, "account/email/email_confirmation", "account/email/email_confirmation_signup"]


class _Mail(Channel):
    def send_due(self, site: str) -> None:
        """Without a mail server, mail that was already waiting stays until there is one, or until it is pruned."""
        if not mail_is_off():
            super().send_due(site)

    def is_wanted_for(self, notice: Notice) -> bool:
        if mail_is_off():
            return False
        is_outdated = notice.outdated_at and notice.outdated_at <= timezone.now()
        return notice.player.wants_mail and not is_outdated and not notice.is_muted_on(self.name)

    def prepare(self, delivery: Delivery, site: str) -> Callable[[], object]:
        if (notice := delivery.notice) is None:
            return EmailMessage(delivery.subject, delivery.body, to=[delivery.address]).send
        # It has no recipient, and so goes nowhere, if the player no longer wants it.
        address = verified_address(notice.player) if self.is_wanted_for(notice) else None
        with translation.override(language_of(notice.player)):
            subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{notice}"
            body = render_to_string("accounts/notice_mail.txt", {"notice": notice, "site": site})
        return EmailMessage(subject, body, to=[address] if address else []).send

    def judge(self, error: Exception) -> tuple[str, bool]:
        code = getattr(error, "smtp_code", 0)
        if isinstance(error, SMTPRecipientsRefused):
            code = max(code for code, _ in error.recipients.values())
        cause = f"{type(error).__name__} {code or ''}".strip()  # the server's own words may quote the address
        # A refused login or sender is the operator's to mend, and no verdict on this mail.
        return cause, isinstance(error, SMTPRecipientsRefused | SMTPDataError) and code >= 500


MAIL = _Mail("mail")


class Fate(StrEnum):
    SENT = "sent"
    WAITING = "waiting"
    REFUSED = "refused"


def verified_address(player: User) -> str | None:
    addresses = EmailAddress.objects.filter(user=player, verified=True).order_by("-primary")
    return addresses.values_list("email", flat=True).first()


def language_of(player: User) -> str:
    return player.language or player.browser_language or settings.LANGUAGE_CODE


def send_in_background(message: EmailMessage, player: User | None = None, kind: str = "") -> None:
    """It replaces an undelivered mail of its kind."""
    for address in message.recipients():
        about = {"player": player, "address": address, "kind": kind}
        if kind:
            Delivery.objects.filter(**about).delete()
        MAIL.send_now(subject=str(message.subject), body=str(message.body), **about)


def fate_of(address: str, **which: object) -> Fate:
    """Of the latest such mail to this address."""
    mail = Delivery.objects.filter(address=address, **which).order_by("pk").last()
    return Fate.SENT if mail is None else Fate.WAITING if mail.due_at else Fate.REFUSED


def drop_links(player_id: int, address: str) -> None:
    """They no longer work. A warning to that address still goes."""
    Delivery.objects.filter(player=player_id, address=address, kind__in=_LINKS).delete()


def is_printed() -> bool:
    """Whether the site has neither a mail server nor a public URL."""
    return settings.EMAIL_BACKEND == "django.core.mail.backends.console.EmailBackend"


aliases.keep(__name__)
