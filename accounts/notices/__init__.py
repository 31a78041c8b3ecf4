"""The inbox, and the mail and pushes that carry its notices. This file has the app's own kinds of notice."""

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind


class _Paused(NoticeKind):
    buttons = "accounts/mail_paused_button.html"

    def address_of(self, notice: Notice) -> str:
        return reverse("account")


class _RecoveryOffer(NoticeKind):
    """Its details say which of the two ways the site has. It has one button, since a phone's toast fits no more."""

    buttons = "accounts/recovery_button.html"

    def text_of(self, notice: Notice) -> "str | Promise":
        if not notice.details["address"]:
            return _("In case you forget your password, add a passkey.")
        return self.text if notice.details["passkey"] else _("In case you forget your password, add an e-mail address.")


PAUSED = _Paused("mail_paused", _("A mail server refused your address, so we paused your notifications by e-mail."))
RECOVERY_OFFER = _RecoveryOffer(
    "recovery_offer", _("In case you forget your password, add a passkey or an e-mail address.")
)
