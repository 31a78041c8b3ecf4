from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_or_visitor_action, returns_to
from accounts.models import User
from accounts.players.visitors import player_or_visitor_id
from config.web.http import home
from config.web.refusals import Refusal
from duels.kinds import Device, kind_of
from duels.models import Duel, Result
from duels.presenters import previews
from duels.presenters.card import sections
from duels.presenters.labels import REACTIONS
from duels.presenters.story import chance_while_waiting
from duels.presenters.table import table_for_page_load, turn
from duels.records.writing import records_of
from duels.rules.moves import Close
from duels.selectors.duels import duel_or_404
from duels.selectors.viewing import device_at, player_id_at, view_of
from duels.services import play
from duels.services.bots import BOTS


@require_safe
@never_cache
def duel(request: HttpRequest, duel_id: str) -> HttpResponse:
    found = duel_or_404(duel_id)
    device = device_at(found, request.COOKIES)
    viewer_id = player_id_at(found, device.side) if device else player_or_visitor_id(request)
    view = view_of(found, viewer_id, device=device)
    if device and device.side is None:  # The curtain is given only the players, so it cannot show anything of a card.
        players = {"first": view.own.player, "second": view.other.player}
        return render(request, "local/curtain.html", {"duel_id": view.id, **players})
    parts = table_for_page_load(view, request.LANGUAGE_CODE)
    context = {
        "view": view,
        "device": device,
        "parts": parts,
        "sections": sections(parts),
        "turn": turn(view),
        "reactions": REACTIONS,
        "bots": BOTS,
        "preview": previews.of_duel(found, previews.language_for(request, found.host)),
        "is_first_duel": view.playing and not Result.objects.filter(player=viewer_id).exists(),
    }
    return render(request, "duels/table.html", context)


@require_safe
@never_cache
def chance(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The chance to win, for a player who has finished and is watching the opponent. Anybody else gets no content."""
    found = chance_while_waiting(view_of(duel_or_404(duel_id), player_or_visitor_id(request)))
    return render(request, "duels/table/chance_figure.html", found._asdict()) if found else HttpResponse(status=204)


@require_safe
def record(request: HttpRequest, duel_id: str) -> HttpResponse:
    found = records_of([duel_or_404(duel_id)], player_or_visitor_id(request)).get(duel_id)
    if found is None:
        raise Http404
    response = JsonResponse(found, json_dumps_params={"indent": 1})
    response["Content-Disposition"] = f'attachment; filename="duelo-{duel_id}.json"'
    return response


@player_or_visitor_action
@returns_to("duel", "duel_id")
def leave(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    if duel.seat_of(player.pk):  # Otherwise they have already left.
        play.leave(duel, player.pk)
    return redirect(duel if kind_of(duel).has_forfeits else home())


def give_up(request: HttpRequest, duel_id: str) -> HttpResponse:
    if request.method == "POST":
        duel = duel_or_404(duel_id)
        if device := device_at(duel, request.COOKIES):
            return _give_up_on_a_device(request, duel, device)
    return _give_up_own_card(request, duel_id=duel_id)


@player_or_visitor_action
@returns_to("duel", "duel_id")
def _give_up_own_card(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return redirect(play.play(duel_or_404(duel_id), player.pk, Close()))


def _give_up_on_a_device(request: HttpRequest, duel: Duel, device: Device) -> HttpResponse:
    """The page names its side, so that one that the first player left open cannot give up the second's card."""
    if (player_id := player_id_at(duel, device.side)) and request.POST.get("side") in (None, device.side):
        try:
            play.play(duel, player_id, Close())
        except Refusal as refusal:
            messages.error(request, str(refusal))
    return redirect(duel)
