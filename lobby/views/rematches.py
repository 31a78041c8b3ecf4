"""The result loads `buttons` by htmx."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect

from accounts.decorators import player_action, player_page, previous_page
from accounts.models import User
from duels.bots import key_of
from duels.views.table import duel_or_404
from lobby.models import Rematch
from lobby.services import rematches
from lobby.views.offers import seating_action


@player_page
def buttons(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    seat = duel_or_404(duel_id).seat_of(player.pk)
    opponent = seat and seat.other.player
    if not (opponent and opponent.is_active):
        return HttpResponse()
    rematch = Rematch.objects.filter(duel=duel_id).first()
    if rematch and rematch.next_duel and "waiting" in request.GET:
        return HttpResponseClientRedirect(rematch.next_duel.get_absolute_url())
    context = {"duel_id": duel_id, "rematch": rematch, "opponent": opponent, "bot": key_of(opponent)}
    return render(request, "lobby/rematch.html", context)


@seating_action
def agree(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    rematch = rematches.agree(duel_or_404(duel_id), player, accepting="accepting" in request.POST)
    return redirect("duel", rematch.next_duel_id or duel_id)


@player_action
def cancel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    rematches.cancel(duel_or_404(duel_id), player)
    return redirect(previous_page(request))
