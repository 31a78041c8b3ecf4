"""Suggestions for a field in which a player's name is being typed."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import player_page, viewer_of
from accounts.models import User
from accounts.players import following, search
from config.web import limits
from config.web.http import MOST_SUGGESTIONS

_TEMPLATE = "accounts/name_suggestions.html"


@player_page
def name_suggestions(request: HttpRequest, player: User) -> HttpResponse:
    """Suggests people to play. Before anything is typed, these are the ones whom the player follows."""
    typed = request.GET.get("invite") or request.GET.get("opponent", "")
    others, followed = User.objects.active_people().exclude(pk=player.pk), following.followed_by(player)
    if typed.strip():
        return _suggest(request, others, typed, followed)
    first = others.filter(pk__in=followed).order_by("name_key")[:MOST_SUGGESTIONS]
    return render(request, _TEMPLATE, {"players": first})


@require_safe
def every_name(request: HttpRequest) -> HttpResponse:
    """Suggests names for a search by opponent, so bots and inactive players are included."""
    viewer = viewer_of(request)
    followed = following.followed_by(viewer) if viewer else set()
    return _suggest(request, User.objects.registered(), request.GET.get("opponent", ""), followed)


def _suggest(request: HttpRequest, players: QuerySet[User], typed: str, followed: Collection[int]) -> HttpResponse:
    if not search.is_within_limit(request):
        return limits.SEARCHES.refusal_page(request, _TEMPLATE)
    return render(request, _TEMPLATE, {"players": search.find(players, typed, MOST_SUGGESTIONS, followed)})
