from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.decorators import player_action, viewer_of
from accounts.models import User
from accounts.refusals import Refusal
from duels.bots import BOTS, Bot
from duels.views.table import duel_or_404
from lobby.services import bots


def start(request: HttpRequest, bot: str) -> HttpResponse:
    """A visitor's click waits in the session while they sign up, and then counts."""
    opponent, player = _bot_or_404(bot), viewer_of(request)
    if player is None and request.method == "POST":
        request.session["wanted_bot"] = bot
        messages.info(
            request, _("Choose a name and a password, and you are playing %(name)s.") % {"name": opponent.name}
        )
        return redirect_to_login(request.path, "account_signup")
    if player and (request.session.pop("wanted_bot", None) == bot or request.method == "POST"):
        try:
            return redirect(bots.start(player, opponent))
        except Refusal as refusal:
            messages.error(request, str(refusal))
    return redirect("lobby")


@player_action
def hand_over_seat(request: HttpRequest, player: User, duel_id: str, bot: str) -> HttpResponse:
    return redirect(bots.hand_over_seat(duel_or_404(duel_id), player, _bot_or_404(bot)))


def _bot_or_404(key: str) -> Bot:
    if key not in BOTS:
        raise Http404
    return BOTS[key]
