"""What a mail server means when it does not take a mail.

The reply code alone does not say: 550 is the answer both to an unknown recipient and to a site that may not relay.
So the enhanced status code (RFC 3463) decides where there is one, and otherwise the server's words.
"""

import re
from enum import Enum, auto
from smtplib import SMTPDataError, SMTPRecipientsRefused

_NO_SUCH_MAILBOX = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
_ABOUT_THE_SITE = ("5.7.", "5.1.7", "5.1.8")  # security and policy, and the sender's address
_ABOUT_THIS_MAIL = ("5.2.", "5.3.", "5.6.")  # a full mailbox, the mail's size, its content
_WORDS_ABOUT_THE_SITE = re.compile(
    r"relay|rcpthosts|auth|sender|helo|spam|block|blacklist|listed at|banned|policy|reputation|limit|\b(spf|dkim|ip)\b"
)
_WORDS_ABOUT_A_FULL_MAILBOX = re.compile(r"quota|\bfull\b")


class Verdict(Enum):
    TRY_AGAIN = auto()  # The trouble will pass, or the operator can fix it.
    MAIL_REFUSED = auto()  # This mail will never be taken, but the next one may be.
    ADDRESS_BOUNCED = auto()


def reply_in(error: Exception) -> tuple[int, str]:
    """The server's code and words, or 0 if it gave no answer. A mail has one recipient."""
    if isinstance(error, SMTPRecipientsRefused):
        code, words = max(error.recipients.values())
    else:
        code, words = getattr(error, "smtp_code", 0), getattr(error, "smtp_error", b"")
    return code, words.decode(errors="replace") if isinstance(words, bytes) else words


def verdict_on(error: Exception) -> Verdict:
    code, words = reply_in(error)
    if code < 500 or not isinstance(error, SMTPRecipientsRefused | SMTPDataError):
        return Verdict.TRY_AGAIN
    words = re.sub(r"\S*(@|://)\S*", "", words.lower())  # An address or a link may contain any word.
    status = found[0] if (found := re.search(r"(?<![\d.])5\.\d\.\d{1,3}(?!\.?\d)", words)) else ""
    # Many servers wait for the recipient before they refuse the sender.
    if status in _NO_SUCH_MAILBOX and "sender" not in words:
        return Verdict.ADDRESS_BOUNCED
    if isinstance(error, SMTPDataError) or status.startswith(_ABOUT_THIS_MAIL):
        return Verdict.MAIL_REFUSED
    if code == 530 or status.startswith(_ABOUT_THE_SITE) or _WORDS_ABOUT_THE_SITE.search(words):
        return Verdict.TRY_AGAIN
    if code in (550, 551, 553, 556) and not _WORDS_ABOUT_A_FULL_MAILBOX.search(words):
        return Verdict.ADDRESS_BOUNCED
    return Verdict.MAIL_REFUSED
