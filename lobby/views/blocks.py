from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.decorators import player_action, player_or_404
from accounts.models import User
from config.web.http import previous_page
from lobby.services import departures


@player_action
def block(request: HttpRequest, player: User, name: str) -> HttpResponse:
    other = player_or_404(name)
    spared_tables = departures.block(player, other)
    if other.is_program:
        words = _("%(name)s is blocked, and so are its owner's other programs.")
    elif spared_tables:
        words = _("%(name)s is blocked, but can still sit down at the tables where you have already rolled.")
    else:
        words = _("%(name)s is blocked. You will share no new table.")
    messages.success(request, words % {"name": other})
    return redirect(previous_page(request))


@player_action
def unblock(request: HttpRequest, player: User, name: str) -> HttpResponse:
    # A block outlasts a deleted program, which `player_or_404` would not find.
    block = player.blocks.filter(blocked__username=name).first() if name.isprintable() else None
    departures.unblock(player, block.blocked if block else player_or_404(name))
    return redirect(previous_page(request))
