"""What a group's page and its spreadsheet show."""

import re
from datetime import date
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from config.db.paging import Page, page_number
from config.web.addresses import Link
from lobby.daily.selectors import ranked_totals
from lobby.groups import months, standings
from lobby.groups.models import DUELS_PER_PAIR, MARGIN_CAP, Group
from lobby.groups.selectors import tournaments_of
from lobby.groups.standings import Line, People, Person
from lobby.tournaments.presenters.spreadsheet import Row

IN_THE_GRID = 10
TITLES_ON_A_PAGE = 12


class MonthShown(NamedTuple):
    """The month whose table is shown, and its neighbours within the group's life."""

    first_day: date
    earlier: date | None
    later: date | None

    @classmethod
    def asked_for(cls, request: HttpRequest, group: Group) -> "MonthShown":
        """A month that is malformed, or outside the group's life, gives way to the current one."""
        current = group.current_month
        first = group.scores.order_by("month").values_list("month", flat=True).first() or current
        first = min(first, group.month_at(group.founded_at))  # The time zone may have changed since the founding.
        month = months.parse(request.GET.get("month", ""))
        if not (month and first <= month <= current):
            month = current
        earlier = months.before(month) if month > first else None
        return cls(month, earlier, months.after(month) if month < current else None)

    @property
    def is_over(self) -> bool:
        return self.later is not None


def page_context(request: HttpRequest, group: Group, viewer: User) -> dict[str, Any]:
    people, month = standings.people_of(group, viewer), MonthShown.asked_for(request, group)
    lines = standings.table_of(group, month.first_day, people)
    title_months: Page[Any] = Page.numbered(
        standings.months_with_a_champion(group), page_number(request), TITLES_ON_A_PAGE
    )
    in_the_grid = _chosen_for_the_grid(people, lines)
    return {
        "group": group,
        "member_count": group.memberships.current().count(),
        "month": month,
        "lines": lines,
        "placed": [line for line in lines if line.place],
        "leaders": [line for line in lines if line.leads],
        "limits": {"duels": DUELS_PER_PAIR, "margin": MARGIN_CAP},
        "grid": standings.grid_of(group, in_the_grid, in_the_grid),
        "grid_columns": list(zip(in_the_grid, short_labels([each.badge.name for each in in_the_grid]), strict=True)),
        "grid_is_partial": len(in_the_grid) < len(people),
        "titles": standings.titles_of(group, title_months.items, people),
        "page": title_months,
        "daily": _daily_totals(people),
        "tournaments": tournaments_of(group),
        "address": Link.to(request, group.get_absolute_url()).address,
        "link": Link.to(request, group.invitation_path),
    }


def _chosen_for_the_grid(people: People, lines: list[Line]) -> list[Person]:
    """A large grid would be unreadable, so it has only the viewer and the top of the month's table."""
    by_table = {line.person.id: line.person for line in lines} | people
    return sorted(by_table.values(), key=lambda person: not person.is_viewer)[:IN_THE_GRID]


def short_labels(names: list[str]) -> list[str]:
    """Three letters that tell each name from the others, if there are any: "Ana" and "Eva" for Tía_Ana and Tía_Eva."""
    labels = [name[:3] for name in names]
    last_words = [re.split("[ _-]", name.strip("_-"))[-1][:3] or name[:3] for name in names]
    for others in (last_words, [name[0] + name[-2:] for name in names]):
        labels = [other if labels.count(label) > 1 else label for label, other in zip(labels, others, strict=True)]
    return labels


def _daily_totals(people: People) -> list[tuple[Person, int]]:
    """The members' totals on the viewer's date. The date's public ranking shows these too, so the seal holds."""
    member_ids = [person.id for person in people.values() if person.is_member]
    return [(people[pk], total) for pk, total in ranked_totals(member_ids, timezone.localdate())]


def spreadsheet_rows(lines: list[Line]) -> list[Row]:
    rows: list[Row] = [[_("Place"), _("Name"), _("Points"), _("Margin"), _("Wins"), _("Draws"), _("Losses")]]
    for line in lines:
        score = line.score
        rows.append(
            [line.place, line.person.badge.name, line.points, score.margin, score.wins, score.draws, score.losses]
        )
    return rows
