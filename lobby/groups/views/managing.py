"""The page of members and settings, its buttons for admins, and the form for a group's tournament."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.decorators import player_action
from accounts.models import User
from accounts.players.badges import Badge
from config.web.refusals import Refusal
from lobby.groups.decorators import member_page
from lobby.groups.forms import SettingsForm
from lobby.groups.models import Membership
from lobby.groups.selectors import members_of
from lobby.groups.services import managing, tournaments
from lobby.tournaments.presenters.new import form_page


@member_page
def members(request: HttpRequest, member: Membership) -> HttpResponse:
    group = member.group
    initial = {"name": group.name, "time_zone": group.time_zone}
    form = SettingsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            managing.change_settings(group.pk, member.player, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect(group)
    rows = [(each, Badge.of(each.player)) for each in members_of(group)]
    return render(request, "groups/members.html", {"group": group, "own": member, "rows": rows, "form": form})


@player_action
def replace_link(request: HttpRequest, player: User, group_id: int) -> HttpResponse:
    managing.replace_link(group_id, player)
    messages.success(request, _("The group has a new link. The old one no longer works."))
    return redirect("group", group_id)


@player_action
def remove(request: HttpRequest, player: User, group_id: int, player_id: int) -> HttpResponse:
    managing.remove(group_id, player, get_object_or_404(User, pk=player_id).pk)
    return redirect("group_members", group_id)


@player_action
def make_admin(request: HttpRequest, player: User, group_id: int, player_id: int) -> HttpResponse:
    managing.make_admin(group_id, player, get_object_or_404(User, pk=player_id).pk)
    return redirect("group_members", group_id)


@member_page
def new_tournament(request: HttpRequest, member: Membership) -> HttpResponse:
    audience = _("Only the members of “%(name)s” can join, and they are all invited. Anyone can watch.")
    create = partial(tournaments.organise, member.group_id)
    return form_page(request, member.player, create, audience % {"name": member.group})
