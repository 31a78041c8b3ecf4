"""The result loads `buttons` by htmx."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.decorators import player_action, previous_page, sitter_page
from accounts.http import is_in_view
from accounts.models import User
from accounts.presses import carried
from accounts.refusals import why_not
from duels.bots import BOTS, key_of, next_after
from duels.kinds import kind_of
from duels.selectors import duel_or_404
from lobby.admission import check_may_rematch
from lobby.buttons import hindrance
from lobby.decorators import seating_action
from lobby.services import rematches


@sitter_page
def buttons(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    seat = duel.seat_of(player.pk)
    opponent = seat and seat.other.player
    if not (opponent and opponent.is_active and (kind_of(duel).is_open or opponent.is_bot)):
        return HttpResponse()
    if seat and (bot := key_of(opponent)):
        step_up = next_after(bot) if seat.card.total > seat.other.card.total else None
        context = {"key": step_up or bot, "bot": BOTS[step_up or bot], "is_next": bool(step_up), "player": player}
        return render(request, "lobby/play_again.html", context | {"kind": kind_of(duel)})
    rematch = rematches.standing(duel)
    if rematch and rematch.next_duel and "waiting" in request.GET and is_in_view(request):
        return HttpResponseClientRedirect(rematch.next_duel.get_absolute_url())
    refusal = hindrance(why_not(check_may_rematch, player, opponent, duel.terms, is_accepting=rematch is not None))
    context = {"duel_id": duel_id, "rematch": rematch, "opponent": opponent, "why_not": refusal}
    context["is_waiting"] = rematch and (
        "waiting" in request.GET if rematch.next_duel else rematch.offered_by == player
    )
    return render(request, "lobby/rematch.html", context)


@carried(lambda duel_id: _("Once you are in, you go on to the rematch."))
@seating_action
def agree(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    rematch = rematches.agree(duel_or_404(duel_id), player, accepting="accepting" in request.POST)
    return redirect("duel", rematch.next_duel_id or duel_id)


@player_action
def cancel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    is_own_offer = {"own": True, "other": False}.get(request.POST.get("offer", ""))
    rematches.cancel(duel_or_404(duel_id), player, is_own_offer)
    return redirect(previous_page(request))
