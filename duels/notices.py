from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind


class AboutADuel(NoticeKind):
    buttons = "duels/notice_button.html"

    def address_of(self, notice: Notice) -> str:
        return reverse("duel", args=[notice.duel_id]) if notice.duel_id else ""


class ShownAtTheTable(AboutADuel):
    """The duel's own page tells this news, so there it needs no toast, and counts as read."""


class _Void(ShownAtTheTable):
    def text_of(self, notice: Notice) -> "str | Promise":
        by_a_sanction = _("Your duel with %(actor)s is void, because a moderator suspended or banned them.")
        return by_a_sanction if notice.actor_id else self.text


WIN = ShownAtTheTable("win", _("You beat %(actor)s, %(total)s to %(opponent_total)s."), "mail")
DRAW = ShownAtTheTable("draw", _("You drew with %(actor)s, %(total)s each."), "mail")
LOSS = ShownAtTheTable("loss", _("You lost to %(actor)s, %(total)s to %(opponent_total)s."), "mail")
VOID = _Void("void", _("A duel of yours is void, and counts for nothing."), "mail")
LEFT = AboutADuel("left", _("%(actor)s left without rolling. Your table waits for another opponent."))
UNSEATED = AboutADuel(
    "unseated", _("You did not roll in time, so your seat was freed. It cost you nothing."), buttons=""
)
