from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.decorators import player_action
from accounts.models import User
from duels.bots import BOTS, Bot
from duels.views.table import duel_or_404
from lobby.services import bots


@player_action
def start(request: HttpRequest, player: User, bot: str) -> HttpResponse:
    return redirect(bots.start(player, _bot_or_404(bot)))


@player_action
def hand_over_seat(request: HttpRequest, player: User, duel_id: str, bot: str) -> HttpResponse:
    return redirect(bots.hand_over_seat(duel_or_404(duel_id), player, _bot_or_404(bot)))


def _bot_or_404(key: str) -> Bot:
    if key not in BOTS:
        raise Http404
    return BOTS[key]
