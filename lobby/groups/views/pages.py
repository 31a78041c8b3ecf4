from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import viewer_of
from lobby.groups import presenters, standings
from lobby.groups.decorators import member_page
from lobby.groups.models import Membership
from lobby.groups.selectors import groups_of, with_member_counts
from lobby.tournaments.presenters.spreadsheet import csv_response


@require_safe
def my_groups(request: HttpRequest) -> HttpResponse:
    """Somebody who is logged out gets the empty list, which says what a group is."""
    player = viewer_of(request)
    return render(request, "groups/list.html", {"groups": with_member_counts(groups_of(player)) if player else []})


@require_safe
@member_page
def page(request: HttpRequest, member: Membership) -> HttpResponse:
    context = presenters.page_context(request, member.group, member.player)
    return render(request, "groups/page.html", context | {"is_admin": member.is_admin})


@require_safe
@member_page
def rivalries(request: HttpRequest, member: Membership, player_id: int) -> HttpResponse:
    """One whole row of the grid, as a list, which stays readable however large the group is."""
    people = standings.people_of(member.group, member.player)
    person = people.pop(player_id, None)
    if person is None:
        raise Http404
    (row,) = standings.grid_of(member.group, [person], list(people.values()))
    cells = sorted(row.cells, key=lambda cell: -cell[1].duels if cell[1] else 0)
    return render(request, "groups/rivalries.html", {"group": member.group, "person": person, "cells": cells})


@require_safe
@member_page
def spreadsheet(request: HttpRequest, member: Membership) -> HttpResponse:
    group = member.group
    month = presenters.MonthShown.asked_for(request, group).first_day
    lines = standings.table_of(group, month, standings.people_of(group, member.player))
    return csv_response(request, f"{group.name} {month:%Y-%m}", lambda: presenters.spreadsheet_rows(lines))
