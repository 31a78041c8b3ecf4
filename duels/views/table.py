from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_or_visitor_action, returns_to
from accounts.models import User
from accounts.players.visitors import player_or_visitor_id
from config.web.http import home
from duels.kinds import kind_of
from duels.models import Result
from duels.presenters import previews
from duels.presenters.card import sections
from duels.presenters.labels import REACTIONS
from duels.presenters.table import table_for_page_load, turn
from duels.rules.moves import Close
from duels.selectors.duels import duel_or_404
from duels.selectors.viewing import record_json, view_of
from duels.services import play
from duels.services.bots import BOTS


@require_safe
@never_cache
def duel(request: HttpRequest, duel_id: str) -> HttpResponse:
    found, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(found, viewer_id)
    parts = table_for_page_load(view, request.LANGUAGE_CODE)
    context = {
        "view": view,
        "parts": parts,
        "sections": sections(parts),
        "turn": turn(view),
        "reactions": REACTIONS,
        "bots": BOTS,
        "preview": previews.of_duel(found, previews.language_for(request, found.host)),
    }
    context["is_first_duel"] = view.playing and not Result.objects.filter(player=viewer_id).exists()
    return render(request, "duels/table.html", context)


@require_safe
def record(request: HttpRequest, duel_id: str) -> HttpResponse:
    found = record_json(duel_or_404(duel_id), player_or_visitor_id(request))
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


@player_or_visitor_action
@returns_to("duel", "duel_id")
def give_up(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return redirect(play.play(duel_or_404(duel_id), player.pk, Close()))
