"""Mail, as a channel of the outbox."""

from collections.abc import Callable
from email.utils import parseaddr
from enum import StrEnum
from hashlib import sha256

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.encoding import punycode

from accounts.models import Delivery, Notice, User
from accounts.notices.mail import subscriptions
from accounts.notices.mail.refusals import Verdict, reply_in, verdict_on
from accounts.notices.outbox import Channel
from config.web.addresses import site_address

RESET_LINK = "account/email/password_reset_key"
_LINKS = [RESET_LINK, "account/email/email_confirmation", "account/email/email_confirmation_signup"]


class _Mail(Channel):
    def send_due(self) -> None:
        """Without a mail server, mail that was already waiting stays until there is one, or until it is pruned."""
        if not is_off():
            super().send_due()

    def is_wanted_for(self, notice: Notice) -> bool:
        if is_off():
            return False
        is_outdated = notice.outdated_at and notice.outdated_at <= timezone.now()
        return notice.player.wants_mail and not is_outdated and not notice.is_muted_on(self.name)

    def prepare(self, delivery: Delivery) -> Callable[[], object]:
        headers = {"Message-ID": _message_id(delivery), "Auto-Submitted": "auto-generated"}
        if (notice := delivery.notice) is None:
            return EmailMessage(delivery.subject, delivery.body, to=[delivery.address], headers=headers).send
        subscription = subscriptions.subscription_of(notice.player) if self.is_wanted_for(notice) else None
        if subscription is None or subscription.paused_at:
            return lambda: None
        delivery.address = subscription.address.email  # not saved, but `_record_outcome` needs it after a bounce
        unsubscribe = site_address() + subscriptions.path_to_unsubscribe(subscription)
        headers |= {"List-Unsubscribe": f"<{unsubscribe}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
        with translation.override(language_of(notice.player)):
            subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{notice}"
            context = {"notice": notice, "site": site_address(), "unsubscribe": unsubscribe}
            body = render_to_string("accounts/notice_mail.txt", context)
        return EmailMessage(subject, body, to=[delivery.address], headers=headers).send

    def classify_error(self, error: Exception) -> tuple[str, bool]:
        code, _words = reply_in(error)  # The server's words stay out of the log, because they may quote the address.
        return f"{type(error).__name__} {code or ''}".strip(), verdict_on(error) is not Verdict.TRY_AGAIN

    def _record_outcome(self, delivery: Delivery, error: Exception | None) -> None:
        super()._record_outcome(delivery, error)
        if error and delivery.notice and verdict_on(error) is Verdict.ADDRESS_BOUNCED:
            subscriptions.pause(delivery.notice.player_id, delivery.address)


MAIL = _Mail("mail")


def _message_id(delivery: Delivery) -> str:
    """It is the same on every attempt, so that a mailbox which gets the mail twice can drop the second copy."""
    unique = sha256(f"{delivery.pk} {delivery.made_at.timestamp()}".encode()).hexdigest()[:24]
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return f"<{unique}@{punycode(domain)}>"


class MailStatus(StrEnum):
    SENT = "sent"
    WAITING = "waiting"
    REFUSED = "refused"
    PRINTED = "printed"


def language_of(player: User) -> str:
    return player.language or player.browser_language or settings.LANGUAGE_CODE


def send_in_background(message: EmailMessage, player: User | None = None, kind: str = "", at_once: bool = True) -> None:
    """Sends a mail in place of any undelivered one of its kind. Without `at_once`, it is only queued."""
    for address in message.recipients():
        about = {"player": player, "address": address, "kind": kind}
        if kind:
            Delivery.objects.filter(**about).delete()
        send = MAIL.send_now if at_once else MAIL.send_later
        send(subject=str(message.subject), body=str(message.body), **about)


def status_of(address: EmailAddress) -> MailStatus:
    """What became of the latest mail to this address."""
    if is_printed():
        return MailStatus.PRINTED
    mail = Delivery.objects.filter(address=address.email, player=address.user_id).order_by("pk").last()
    return MailStatus.SENT if mail is None else MailStatus.WAITING if mail.due_at else MailStatus.REFUSED


def drop_queued_links(player_id: int, address: str) -> None:
    """Deletes unsent mail whose link to a removed address no longer works. Security warnings are still sent."""
    Delivery.objects.filter(player=player_id, address=address, kind__in=_LINKS).delete()


def is_off() -> bool:
    """A public site without a mail server offers nothing that needs mail, because its log is no place for links."""
    return settings.EMAIL_BACKEND == "django.core.mail.backends.dummy.EmailBackend"


def is_printed() -> bool:
    """Whether mail is printed to the console, as on a site with neither a mail server nor a public URL."""
    return settings.EMAIL_BACKEND == "django.core.mail.backends.console.EmailBackend"
