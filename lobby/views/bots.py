from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.decorators import player_action, returns_to, viewer_of
from accounts.models import User
from accounts.players import visitors
from accounts.sessions.pending_actions import ask_to_log_in, resumes_after_login
from accounts.sessions.repeats import repeatable
from config.web.refusals import Refusal
from duels.selectors.duels import duel_or_404
from duels.services.bots import BOTS, Bot
from lobby.services import bots


@repeatable
@resumes_after_login(lambda bot: _("Once you are in, you play %(name)s.") % {"name": _bot_or_404(bot).name})
def start(request: HttpRequest, bot: str) -> HttpResponse:
    """This does not use `player_action`, because a visitor may play a bot without an account."""
    opponent, player = _bot_or_404(bot), viewer_of(request)
    as_practice = "practice" in request.POST
    if request.method == "POST":
        try:
            if player or (visitors.are_welcome() and not as_practice):
                host = player or visitors.admit(request)
                return redirect(bots.start(host, opponent, as_practice, with_a_roll="roll" in request.POST))
        except Refusal as refusal:
            messages.error(request, str(refusal))
            if refusal.code == "too_many_unfinished":  # Signing up would not help, so do not suggest it.
                return redirect("lobby")
        if player is None:
            return ask_to_log_in(request, request.path, "account_signup")
    return redirect("lobby")


@player_action
@returns_to("duel", "duel_id")
def hand_over_seat(request: HttpRequest, player: User, duel_id: str, bot: str) -> HttpResponse:
    return redirect(bots.hand_over_seat(duel_or_404(duel_id), player, _bot_or_404(bot)))


def _bot_or_404(key: str) -> Bot:
    if key not in BOTS:
        raise Http404
    return BOTS[key]
