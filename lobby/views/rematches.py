"""Rematches. A finished duel's result uses htmx to load `buttons`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.decorators import player_action, player_or_visitor_page, returns_to
from accounts.models import User
from accounts.sessions.pending_actions import resumes_after_login
from config.web.http import is_in_view, previous_page
from config.web.refusals import why_not
from duels.kinds import kind_of
from duels.selectors.duels import duel_or_404
from duels.services.bots import BOTS, key_of, next_after
from lobby.admission.checks import check_may_rematch
from lobby.decorators import seating_action
from lobby.presenters.buttons import unless_table_offer
from lobby.services import rematches


@player_or_visitor_page
def buttons(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    seat = duel.seat_of(player.pk)
    opponent = seat and seat.other.player
    if not (opponent and opponent.is_active and (kind_of(duel).is_open or opponent.is_bot)):
        return HttpResponse()
    if seat and (bot := key_of(opponent)):
        next_bot = next_after(bot) if seat.card.total > seat.other.card.total else None
        context = {"key": next_bot or bot, "bot": BOTS[next_bot or bot], "is_next": bool(next_bot), "player": player}
        return render(request, "lobby/table/play_again.html", context | {"kind": kind_of(duel)})
    rematch = rematches.current_rematch(duel)
    if rematch and rematch.next_duel and "waiting" in request.GET and is_in_view(request):
        return HttpResponseClientRedirect(rematch.next_duel.get_absolute_url())
    refusal = unless_table_offer(
        why_not(check_may_rematch, player, opponent, duel.terms, is_accepting=rematch is not None)
    )
    context = {"duel_id": duel_id, "rematch": rematch, "opponent": opponent, "why_not": refusal}
    # While it waits, the page adds "?waiting" to its polls, and so is redirected once the offer is accepted.
    context["is_waiting"] = rematch and (
        "waiting" in request.GET if rematch.next_duel else rematch.offered_by == player
    )
    return render(request, "lobby/table/rematch.html", context)


@resumes_after_login(lambda duel_id: _("Once you are in, you go on to the rematch."))
@seating_action
@returns_to("duel", "duel_id")
def agree(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    rematch = rematches.agree(duel_or_404(duel_id), player, accepting="accepting" in request.POST)
    return redirect("duel", rematch.next_duel_id or duel_id)


@player_action
@returns_to("duel", "duel_id")
def cancel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    is_own_offer = {"own": True, "other": False}.get(request.POST.get("offer", ""))
    rematches.cancel(duel_or_404(duel_id), player, is_own_offer)
    return redirect(previous_page(request))
