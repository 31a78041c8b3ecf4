from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind


class _AboutProgress(NoticeKind):
    def address_of(self, notice: Notice) -> str:
        return reverse("training")


STARTING_STRENGTH = _AboutProgress(
    "starting_strength",
    _("Your starting strength is %(strength)d. Points lost to mistakes on card %(cards)d of %(most)d: %(lost)d."),
)
