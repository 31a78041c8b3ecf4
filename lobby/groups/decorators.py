from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.decorators import player_page
from accounts.models import User
from config.web.http import View
from lobby.groups.models import Membership


def member_page(view: View) -> View:
    """Passes the viewer's `Membership` as the second argument. Others cannot even tell whether the group exists."""

    @wraps(view)
    def wrapper(request: HttpRequest, player: User, group_id: int, **kwargs: Any) -> HttpResponse:
        member = Membership.objects.current().filter(group__pk=group_id, player=player).select_related("group").first()
        if member is None:
            return render(request, "groups/members_only.html", status=404)
        member.player = player
        return view(request, member, **kwargs)

    return player_page(wrapper)
