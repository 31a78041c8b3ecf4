"""Rematches. A finished duel's result uses htmx to load `buttons`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.decorators import player_or_visitor_page, returns_to
from accounts.models import User
from accounts.sessions.pending_actions import resumes_after_login
from config.web.http import is_in_view
from config.web.refusals import why_not
from duels.kinds import kind_of
from duels.selectors.duels import duel_or_404
from duels.services.bots import BOTS, key_of, next_after
from lobby.admission.checks import check_may_accept, check_may_challenge
from lobby.decorators import seating_action
from lobby.presenters import arrival
from lobby.presenters.buttons import page_after, unless_challenge_offer
from lobby.services import rematches


@player_or_visitor_page
def buttons(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    seat = duel.seat_of(player.pk)
    opponent = seat and seat.other.player
    if seat and opponent and (bot := key_of(opponent)):
        next_bot = next_after(bot) if seat.card.total > seat.other.card.total else None
        context = {"key": next_bot or bot, "bot": BOTS[next_bot or bot], "is_next": bool(next_bot), "player": player}
        return render(request, "lobby/table/play_again.html", context | {"kind": kind_of(duel)})
    if not (opponent and opponent.is_active and rematches.opponent_for_a_rematch(duel, player)):
        return HttpResponse()
    rematch = rematches.current_rematch(duel)
    # While it waits, the page adds "?waiting" to its polls, and so is redirected once the offer is accepted.
    is_waiting = rematch and ("waiting" in request.GET if rematch.is_accepted else rematch.challenger_id == player.pk)
    if rematch and is_in_view(request) and (next_page := arrival.next_page(rematch, player, bool(is_waiting))):
        return HttpResponseClientRedirect(next_page)
    refusal = why_not(check_may_accept, rematch, player) if rematch else why_not(check_may_challenge, player, opponent)
    context = {"duel_id": duel_id, "rematch": rematch, "opponent": opponent, "is_waiting": is_waiting}
    return render(request, "lobby/table/rematch.html", context | {"why_not": unless_challenge_offer(refusal)})


@resumes_after_login(lambda duel_id: _("Once you are in, you go on to the rematch."))
@seating_action
@returns_to("duel", "duel_id")
def offer(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return redirect(page_after(rematches.offer(duel_or_404(duel_id), player)))
