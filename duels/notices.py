from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind, Topic

RESULTS = Topic("results", _("A result"), order=3)
TIME = Topic("time", _("Time running out in a 3-day duel"), order=5)


class AboutADuel(NoticeKind):
    buttons = "duels/notice_button.html"

    def address_of(self, notice: Notice) -> str:
        return reverse("duel", args=[notice.duel_id]) if notice.duel_id else ""


class ShownAtTheTable(AboutADuel):
    """A notice whose news the duel's page shows anyway. On that page it gets no toast, and counts as read."""


class _Void(ShownAtTheTable):
    def text_of(self, notice: Notice) -> "str | Promise":
        by_a_sanction = _("Your duel with %(actor)s is void, because a moderator suspended or banned them.")
        return by_a_sanction if notice.actor_id else self.text


class _Reminder(AboutADuel):
    def text_of(self, notice: Notice) -> "str | Promise":
        if not notice.details["has_rolled"] and notice.details.get("becomes_void"):
            return _("Roll against %(actor)s within %(hours)d hours, or the duel is void.")
        if not notice.details["has_rolled"] and notice.details.get("is_reserved"):
            return _("Roll against %(actor)s within %(hours)d hours, or you forfeit.")
        if not notice.details["has_rolled"]:
            return _("Roll against %(actor)s within %(hours)d hours, or your seat is freed.")
        return self.text if notice.actor_id else _("A card of yours closes within %(hours)d hours.")

    def outdated_at(self, notice: Notice) -> datetime:
        return notice.created_at + timedelta(seconds=notice.details["seconds_left"])


REMINDER = _Reminder("reminder", _("Your card against %(actor)s closes within %(hours)d hours."), topic=TIME)
WIN = ShownAtTheTable("win", _("You beat %(actor)s, %(total)s to %(opponent_total)s."), topic=RESULTS)
DRAW = ShownAtTheTable("draw", _("You drew with %(actor)s, %(total)s each."), topic=RESULTS)
LOSS = ShownAtTheTable("loss", _("You lost to %(actor)s, %(total)s to %(opponent_total)s."), topic=RESULTS)
VOID = _Void("void", _("A duel of yours is void, and counts for nothing."), topic=RESULTS)
MISSED_ROLL = ShownAtTheTable(
    "missed_roll", _("You did not roll, so your duel with %(actor)s is void. It cost you nothing.")
)
OPPONENT_MISSED_ROLL = ShownAtTheTable(
    "opponent_missed_roll", _("%(actor)s never rolled, so your duel is void. It cost you nothing."), topic=RESULTS
)
LEFT = AboutADuel("left", _("%(actor)s left without rolling. Your table waits for another opponent."))
UNSEATED = AboutADuel(
    "unseated", _("You did not roll in time, so your seat was freed. It cost you nothing."), buttons=""
)
