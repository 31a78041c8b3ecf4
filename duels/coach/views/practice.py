"""The coach's panel at a practice table, which the page fetches after each move."""

from contextlib import suppress

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to
from accounts.models import User
from config.web.refusals import Refusal
from duels.coach.services import limits, practice
from duels.models import Duel, Seat
from duels.selectors.duels import duel_or_404


@require_safe
@player_page
def panel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    seat = _seat_or_404(duel_or_404(duel_id), player)
    if not limits.PRACTICE_PANELS.allows(player.pk):
        return _too_many(request)
    return _panel(request, seat, wants_hint="hint" in request.GET)


@player_action
@returns_to("duel", "duel_id")
def take_back(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    _seat_or_404(duel, player)
    if not limits.PRACTICE_PANELS.allows(player.pk):
        return _too_many(request)
    with suppress(Refusal, ValueError):  # The page was behind, and is now shown how things stand.
        practice.take_back(duel, player.pk, int(request.POST.get("seen", "")))
    return _panel(request, _seat_or_404(duel_or_404(duel_id), player))


def _panel(request: HttpRequest, seat: Seat, wants_hint: bool = False) -> HttpResponse:
    context = {"seat": seat, "decision": practice.last_decision(seat), "hint": wants_hint and practice.hint(seat)}
    return render(request, "coach/panel.html", context)


def _too_many(request: HttpRequest) -> HttpResponse:
    """It replaces the grade, which would otherwise stay beside a later move."""
    response = render(request, "coach/too_many.html", status=429)
    response["Retry-After"] = str(limits.PRACTICE_PANELS.seconds_left)
    return response


def _seat_or_404(duel: Duel, player: User) -> Seat:
    try:
        return practice.coached_seat(duel, player.pk)
    except Refusal:
        raise Http404 from None
