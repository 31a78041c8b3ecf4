"""The outbox. Every mail is stored first, and tried until the mail server takes or refuses it.

The talk with the server runs on a thread that nothing joins, so no move, page or stop waits for one that hangs.
"""

import logging
import threading
import time
from concurrent.futures import Future, wait
from datetime import timedelta
from enum import StrEnum
from functools import partial
from smtplib import SMTPDataError, SMTPRecipientsRefused

from allauth.account.models import EmailAddress
from django import db
from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation

from accounts.models import Mail, Notice, User

logger = logging.getLogger(__name__)

AT_ONCE = 4
SECONDS_TO_WAIT = 1.5
LONGEST_ATTEMPT = timedelta(minutes=2)  # after this, whoever claimed a mail is taken to have died
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=15), timedelta(hours=1)
TRIED_FOR = timedelta(days=3)  # as long as a link lasts
KEPT_FOR = timedelta(days=7)
RESET_LINK = "account/email/password_reset_key"
_LINKS = [RESET_LINK, "account/email/email_confirmation", "account/email/email_confirmation_signup"]

_overdue: set[Future[Exception | None]] = set()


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
    """It replaces an undelivered mail of its kind. The short wait lets the page tell what became of it.

    While the server is known to hang, it is left to `send_due`: pages that wait would hold up everybody's log-in.
    """
    mails, hangs = [], bool(_overdue)
    turn = {"due_at": timezone.now()} if hangs else {"attempts": 1, "due_at": timezone.now() + LONGEST_ATTEMPT}
    for address in message.recipients():
        about = {"player": player, "address": address, "kind": kind}
        if kind:
            Mail.objects.filter(**about).delete()
        mails.append(Mail.objects.create(subject=str(message.subject), body=str(message.body), **about, **turn))
    if not hangs:
        _attempt(mails)


def fate_of(address: str, **which: object) -> Fate:
    """Of the latest such mail to this address."""
    mail = Mail.objects.filter(address=address, **which).order_by("pk").last()
    return Fate.SENT if mail is None else Fate.WAITING if mail.due_at else Fate.REFUSED


def drop_links(player_id: int, address: str) -> None:
    """They no longer work. A warning to that address still goes."""
    Mail.objects.filter(player=player_id, address=address, kind__in=_LINKS).delete()


def backlog() -> QuerySet[Mail]:
    return Mail.objects.exclude(due_at=None)


def is_printed() -> bool:
    """Whether the site has no mail server."""
    return settings.EMAIL_BACKEND == "django.core.mail.backends.console.EmailBackend"


def send_due() -> None:
    """Returns within a few seconds, and at the first sign of trouble. The next call goes on."""
    stop_at = time.monotonic() + 1
    while time.monotonic() < stop_at:
        due = Mail.objects.filter(due_at__lte=timezone.now()).select_related("notice__player", "notice__actor")
        mails = [mail for mail in due.order_by("due_at")[:AT_ONCE] if _claim(mail)]
        if not (mails and _attempt(mails)):
            return


def forget_old() -> None:
    Mail.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()


def _claim(mail: Mail) -> bool:
    untouched = Mail.objects.filter(pk=mail.pk, attempts=mail.attempts)
    mail.attempts += 1
    return bool(untouched.update(attempts=mail.attempts, due_at=timezone.now() + LONGEST_ATTEMPT))


def _attempt(mails: list[Mail]) -> bool:
    """Whether the server took them all in time. One that is still under way notes its own outcome later."""
    talks = {_start(_message(mail)): mail for mail in mails}
    done, late = wait(talks, SECONDS_TO_WAIT)
    for talk in done:
        _note(talks[talk], talk.result())
    _overdue.update(late)
    for talk in late:
        talk.add_done_callback(partial(_note_late, talks[talk]))
    return not (late or any(talk.result() for talk in done))


def _message(mail: Mail) -> EmailMessage:
    return _in_words(mail.notice) if mail.notice else EmailMessage(mail.subject, mail.body, to=[mail.address])


def _in_words(notice: Notice) -> EmailMessage:
    """It has no recipient, and so goes nowhere, if the player no longer wants it."""
    player = notice.player
    address = verified_address(player) if player.wants_mail else None
    with translation.override(language_of(player)):
        body = render_to_string("accounts/notice_mail.txt", {"notice": notice, "site": settings.PUBLIC_URL})
        return EmailMessage(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{notice}", body, to=[address] if address else [])


def _start(message: EmailMessage) -> Future[Exception | None]:
    talk: Future[Exception | None] = Future()

    def send() -> None:
        try:
            message.send()
        except Exception as error:
            talk.set_result(error)
        else:
            talk.set_result(None)

    threading.Thread(target=send, name="smtp", daemon=True).start()
    return talk


def _note_late(mail: Mail, talk: Future[Exception | None]) -> None:
    _overdue.discard(talk)
    try:
        _note(mail, talk.result())
    except db.Error as error:
        logger.error("The outcome of %s was not saved, so it will be tried again: %s", mail, error)
    finally:
        db.connection.close()


def _note(mail: Mail, error: Exception | None) -> None:
    this, now = Mail.objects.filter(pk=mail.pk), timezone.now()
    if error is None:
        this.delete()
        return
    code = _code_of(error)
    cause = f"{type(error).__name__} {code or ''}".strip()  # the server's own words may quote the address
    # A refused login or sender is the operator's to mend, and no verdict on this mail.
    is_final = isinstance(error, SMTPRecipientsRefused | SMTPDataError) and code >= 500
    if is_final or now - mail.made_at >= TRIED_FOR:
        this.update(due_at=None, body="")
        logger.error("A mail was not sent, and is given up: %s", cause)
    else:
        pause = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(mail.attempts - 1, 10))
        this.update(due_at=now + pause)
        logger.error("A mail was not sent, and is tried again in %d s: %s", pause.total_seconds(), cause)


def _code_of(error: Exception) -> int:
    if isinstance(error, SMTPRecipientsRefused):
        return max(code for code, _ in error.recipients.values())
    return int(getattr(error, "smtp_code", 0))
