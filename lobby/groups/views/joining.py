"""Founding a group, joining it by its link, and leaving it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from accounts.decorators import player_action, player_page, viewer_of
from accounts.models import User
from accounts.sessions.pending_actions import act_on_arrival, resumes_after_login
from config.web.refusals import Refusal, why_not
from duels.presenters import previews
from lobby.groups.forms import GroupForm
from lobby.groups.selectors import group_with_code, groups_of
from lobby.groups.services import membership


@resumes_after_login(lambda: _("Once you are in, your group is founded."))
@player_page
def new(request: HttpRequest, player: User) -> HttpResponse:
    form = GroupForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(membership.found(player, form.cleaned_data["name"], timezone.get_current_timezone_name()))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    refusal_ahead = None if form.is_bound else why_not(membership.check_may_found, player)
    return render(request, "groups/new.html", {"form": form, "why_not": refusal_ahead})


def _describe_joining(code: str) -> str:
    group = group_with_code(code)
    return _("Once you are in, you join the group “%(name)s”.") % {"name": group} if group else ""


@resumes_after_login(_describe_joining)
@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """The page behind a group's link, and its button. Whoever presses it while logged out joins on signing up."""
    group, player = group_with_code(code), viewer_of(request)
    if group is None:
        return render(request, "groups/old_link.html", status=404)
    if player and groups_of(player).filter(pk=group.pk).exists():
        return redirect(group)
    refusal = why_not(membership.check_may_join, group, player)
    if request.method == "POST" and not refusal:
        if player is None:
            return act_on_arrival(request, group.invitation_path, "account_signup")
        if not (refusal := why_not(membership.join, code, player)):
            messages.success(request, _("You are in. From now on, your duels with the other members count here."))
            return redirect(group)
    description = gettext_lazy("A group that keeps score at Yatzy. Join with your phone.")
    preview = previews.of_site(previews.language_for(request, group.founder), group.name, description)
    return render(request, "groups/invitation.html", {"group": group, "why_not": refusal, "preview": preview})


@player_action
def leave(request: HttpRequest, player: User, group_id: int) -> HttpResponse:
    membership.leave(group_id, player)
    messages.success(request, _("You have left the group."))
    return redirect("groups")
