"""Notices about tournaments. None stores a tournament's name, because a moderator may have to change it."""

from datetime import datetime

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind, Topic
from duels.models.terms import Clock
from duels.notices import ShownAtTheTable
from lobby.tournaments.rules.timing import first_roll_within

ROUNDS = Topic("rounds", _("A tournament's round"), order=4)


class AboutATournament(NoticeKind):
    buttons = "tournaments/notice_button.html"
    topic = ROUNDS

    def address_of(self, notice: Notice) -> str:
        return reverse("tournament", args=[notice.details["tournament"]])


class ShownOnItsPage(AboutATournament):
    """News that the tournament's page shows anyway. A player on that page gets no toast, and it counts as read."""


class _Forfeit(ShownOnItsPage, ShownAtTheTable):
    pass


class _Paired(ShownAtTheTable):
    topic = ROUNDS

    def text_of(self, notice: Notice) -> "str | Promise":
        at_leisure = _("Round %(round)d of your tournament: you play %(actor)s. Roll within a day.")
        return self.text if self.is_urgent(notice) else at_leisure

    def is_urgent(self, notice: Notice) -> bool:
        return bool(notice.details["clock"] != Clock.LONG)

    def thread_of(self, notice: Notice) -> str:
        return f"tournament-{notice.details['tournament']}"

    def outdated_at(self, notice: Notice) -> datetime:
        return notice.created_at + first_roll_within(notice.details["clock"])


PAIRED = _Paired("paired", _("Round %(round)d of your tournament: you play %(actor)s. Roll within 3 minutes."))
BYE = ShownOnItsPage("bye", _("Round %(round)d of your tournament: you have a bye, worth 1 point."))
FORFEIT_WON = _Forfeit("forfeit_won", _("%(actor)s forfeited round %(round)d, so the point is yours."))
FORFEITED = _Forfeit("forfeited", _("You forfeited round %(round)d. You sit out until you say that you are back."))
FORFEITED_THE_LAST = _Forfeit("forfeited_the_last", _("You forfeited round %(round)d, the last."))
FORFEITED_AND_REMOVED = _Forfeit(
    "forfeited_removed", _("You forfeited round %(round)d, and the organiser has removed you.")
)
FORFEIT_NOT_WON = _Forfeit(
    "forfeit_not_won",
    _("%(actor)s forfeited round %(round)d, but you had given up or run out of time, so neither of you scores."),
)
REMOVED = ShownOnItsPage("removed", _("%(actor)s removed you from their tournament."), topic=None)
READMITTED = ShownOnItsPage("readmitted", _("%(actor)s took you back into their tournament."), topic=None)
PLACED = ShownOnItsPage("placed", _("Your tournament is over. Your place: %(place)d of %(players)d."))
NOT_PLACED = ShownOnItsPage("not_placed", _("Your tournament is over. You have no place in it."))
PLACE_CHANGED = AboutATournament(
    "place_changed", _("A moderator's decision changed your place in a tournament. It is now %(place)d of %(players)d.")
)
PLACE_LOST = AboutATournament(
    "place_lost", _("After a moderator's decision, you no longer have a place in a tournament.")
)
BROUGHT_BACK = ShownOnItsPage("brought_back", _("A tournament of yours that was called off is on again."))
CALLED_OFF = ShownOnItsPage("called_off", _("A tournament of yours was called off before it began."))
CANCELLED = AboutATournament("cancelled", _("A moderator cancelled a tournament of yours: %(reason)s"))
RETITLED = AboutATournament("retitled", _("A moderator renamed your tournament: %(reason)s"), topic=None)
