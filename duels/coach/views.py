"""The training page, and the panel at a practice table."""

import re
from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to
from accounts.models import User
from config.web import limits
from config.web.refusals import Refusal
from duels.coach.analysis.habits import Habit
from duels.coach.models import Puzzle
from duels.coach.presenters.position import question
from duels.coach.presenters.progress import Period, habits_of, progress_of
from duels.coach.services import practice, studies, training
from duels.models import Seat
from duels.presenters.card import sections
from duels.presenters.table import turn_at
from duels.reviews.stories import good_gamble_in
from duels.selectors.duels import duel_or_404


@require_safe
@player_page
def training_page(request: HttpRequest, player: User) -> HttpResponse:
    """Whether the player is improving, above their next position. While they train, it shows only the position."""
    wanted, period = request.GET.get("habit", ""), request.GET.get("period", Period.LATEST)
    if (wanted and wanted not in Habit.values) or period not in Period.values:
        raise Http404
    habit = Habit(wanted) if wanted else None
    if answered := _answered(player, request.GET.get("answered", "")):
        return render(request, "coach/training.html", _position(request, answered, habit, answered.tries - 1))
    studies.study_latest(player)
    try:
        puzzle = training.next_for(player, habit)
    except Refusal as refusal:
        return limits.NEW_POSITIONS.refusal_page(request, "429.html", why=str(refusal))
    context = _position(request, puzzle, habit, puzzle.tries)
    if not (habit or "next" in request.GET):
        context["progress"] = progress_of(player, Period(period))
        context["habits"] = habits_of(player)
    return render(request, "coach/training.html", context)


@player_action
@returns_to("replay", "duel_id")
def train_mistake(request: HttpRequest, player: User, duel_id: str, number: int) -> HttpResponse:
    """Adds one of the player's mistakes to their training, and goes on to the dialog in which they try it again."""
    if (seat := duel_or_404(duel_id).seat_of(player.pk)) is None:
        raise Http404
    is_added = limits.NEW_POSITIONS.allows(player.pk) and training.add_mistake(player, duel_id, number)
    return redirect(
        reverse("retry", args=[duel_id, seat.side, number], query={"training": "in" if is_added else "out"})
    )


def _answered(player: User, puzzle_id: str) -> Puzzle | None:
    """After an answer, the page puts the position's id into its URL, so that a reload shows the verdict again."""
    if not re.fullmatch(r"[0-9]{1,18}", puzzle_id):
        return None
    return Puzzle.objects.filter(pk=puzzle_id, player=player, tries__gt=0).first()


def _position(request: HttpRequest, puzzle: Puzzle, habit: Habit | None, tries: int) -> dict[str, Any]:
    """The position as it was after `tries` answers. If there is a later answer, the socket sends its verdict."""
    parts = question(puzzle, request.LANGUAGE_CODE)
    context = {"puzzle": puzzle, "card": puzzle.card, "habit": habit, "parts": parts, "sections": sections(parts)}
    return context | {"tries": tries, "turn": turn_at(puzzle.card, tries)}


@require_safe
@player_page
def panel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    """The coach's panel at a practice table, which the page fetches after each move."""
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
    decision = practice.last_decision(seat)
    context = {"seat": seat, "decision": decision, "hint": wants_hint and practice.hint(seat)}
    is_gamble = bool(decision and good_gamble_in(seat.duel, seat.side, decision))
    return render(request, "coach/panel.html", context | {"is_gamble": is_gamble})


def _seat_or_404(duel_id: str, player: User) -> Seat:
    try:
        return practice.coached_seat(duel_or_404(duel_id), player.pk)
    except Refusal:
        raise Http404 from None
