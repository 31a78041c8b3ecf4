"""Notices about groups. Each holds its group's name, which `services.managing.set_name` keeps up to date."""

from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind, Topic
from lobby.groups.models import Group
from lobby.tournaments.notices import AboutATournament

GROUPS = Topic("groups", _("A group's champion or tournament"), order=6)


def details_of(group: Group) -> dict[str, Any]:
    return {"group": group.pk, "name": group.name}


def about(group: Group) -> QuerySet[Notice]:
    return Notice.objects.filter(player__in=group.memberships.values("player"), details__group=group.pk)


class _AboutAGroup(NoticeKind):
    buttons = "groups/notice_button.html"

    def address_of(self, notice: Notice) -> str:
        return reverse("group", args=[notice.details["group"]])


class _AboutAMonth(_AboutAGroup):
    topic = GROUPS

    def text_of(self, notice: Notice) -> str:
        """The month is put into words here, because only now is the reader's language known."""
        return str(self.text).replace("%(month)s", date_format(self._month_of(notice), "YEAR_MONTH_FORMAT"))

    def address_of(self, notice: Notice) -> str:
        return f"{super().address_of(notice)}?month={self._month_of(notice):%Y-%m}"

    @staticmethod
    def _month_of(notice: Notice) -> date:
        return date.fromisoformat(notice.details["month"])


MONTH_WON = _AboutAMonth("month_won", _("%(actor)s is the champion of %(month)s in “%(name)s”."))
MONTH_SHARED = _AboutAMonth("month_shared", _("%(actor)s shares the title of %(month)s in “%(name)s”."))
YOU_WON_THE_MONTH = _AboutAMonth("you_won_month", _("You are the champion of %(month)s in “%(name)s”!"))
YOU_SHARE_THE_MONTH = _AboutAMonth("you_share_month", _("You share the title of %(month)s in “%(name)s”!"))
INVITED = AboutATournament(
    "group_tournament", _("%(actor)s invites you to a tournament for the members of “%(name)s”."), topic=GROUPS
)
MADE_ADMIN = _AboutAGroup("group_admin", _("You are now an admin of “%(name)s”."))
REMOVED = NoticeKind("group_removed", _("An admin removed you from “%(name)s”."))
RENAMED = _AboutAGroup("group_renamed", _("A moderator renamed your group “%(name)s”: %(reason)s"))
CLOSED = NoticeKind("group_closed", _("A moderator closed your group “%(name)s”: %(reason)s"))
