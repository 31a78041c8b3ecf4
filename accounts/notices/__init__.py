"""The inbox, and the mail and pushes that carry its notices. This file has the app's own kinds of notice."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind


class _Paused(NoticeKind):
    buttons = "accounts/mail_paused_button.html"

    def address_of(self, notice: Notice) -> str:
        return reverse("account")


PAUSED = _Paused("mail_paused", _("A mail server refused your address, so we paused your notifications by e-mail."))
RECOVERY_OFFER = NoticeKind(
    "recovery_offer",
    _("What if you forget your password?"),
    buttons="accounts/recovery_buttons.html",
)
