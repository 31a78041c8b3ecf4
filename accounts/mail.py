"""E-mail. No move and no page waits for a mail server."""

import logging
from concurrent.futures import ThreadPoolExecutor, wait
from smtplib import SMTPDataError, SMTPRecipientsRefused

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage, send_mail
from django.template.loader import render_to_string
from django.utils import translation

from accounts.models import Notice, User

logger = logging.getLogger(__name__)

BATCH = 50

_senders = ThreadPoolExecutor(max_workers=4, thread_name_prefix="smtp")


def verified_address(player: User) -> str | None:
    addresses = EmailAddress.objects.filter(user=player, verified=True).order_by("-primary")
    return addresses.values_list("email", flat=True).first()


def send_in_background(message: EmailMessage) -> None:
    """For links that can be asked for again. The short wait lets a quick server have it before the page says so."""

    def send() -> None:
        try:
            message.send()
        except OSError as error:
            logger.error("A mail was not sent: %s", type(error).__name__)

    wait([_senders.submit(send)], timeout=0.2)


def send_due() -> None:
    for notice in Notice.objects.filter(mail_due=True).select_related("player", "actor").order_by("pk")[:BATCH]:
        this = Notice.objects.filter(pk=notice.pk)
        if not this.filter(mail_due=True).update(mail_due=False):
            continue  # another process claimed it
        try:
            _send(notice)
        except (SMTPRecipientsRefused, SMTPDataError) as error:
            logger.warning("The mail server refused notice %d: %s", notice.pk, type(error).__name__)
        except OSError:
            this.update(mail_due=True)  # the server is out of reach, so it waits
            raise


def _send(notice: Notice) -> None:
    player = notice.player
    address = verified_address(player)
    if not (address and player.wants_mail):
        return
    with translation.override(player.language or player.browser_language or settings.LANGUAGE_CODE):
        body = render_to_string("accounts/notice_mail.txt", {"notice": notice, "site": settings.PUBLIC_URL})
        send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{notice}", body, None, [address])
