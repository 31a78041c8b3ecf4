"""The coach's panel at a practice table, which the page fetches after each move."""

from contextlib import suppress

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to
from accounts.models import User
from config.web.refusals import Refusal
from duels.coach.services import limits, practice
from duels.models import Seat
from duels.selectors.duels import duel_or_404


@require_safe
@player_page
def panel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    seat = _seat_or_404(duel_id, player)
    if not limits.PRACTICE_PANELS.allows(player.pk):
        return limits.PRACTICE_PANELS.refusal_page(request, "coach/too_many.html")
    return _panel(request, seat, wants_hint="hint" in request.GET)


@player_action
@returns_to("duel", "duel_id")
def take_back(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = _seat_or_404(duel_id, player).duel
    if not limits.PRACTICE_PANELS.allows(player.pk):
        return limits.PRACTICE_PANELS.refusal_page(request, "coach/too_many.html")
    with suppress(Refusal, ValueError):  # The page was out of date, and the new panel corrects it.
        practice.take_back(duel, player.pk, int(request.POST.get("seen", "")))
    return _panel(request, _seat_or_404(duel_id, player))


def _panel(request: HttpRequest, seat: Seat, wants_hint: bool = False) -> HttpResponse:
    context = {"seat": seat, "decision": practice.last_decision(seat), "hint": wants_hint and practice.hint(seat)}
    return render(request, "coach/panel.html", context)


def _seat_or_404(duel_id: str, player: User) -> Seat:
    try:
        return practice.coached_seat(duel_or_404(duel_id), player.pk)
    except Refusal:
        raise Http404 from None
