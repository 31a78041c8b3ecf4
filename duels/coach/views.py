"""The pages for training and habits, and the panel at a practice table."""

import re
from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to
from accounts.models import User
from config.web import limits
from config.web.refusals import Refusal
from duels.coach import presenters
from duels.coach.analysis.habits import Habit
from duels.coach.models import Puzzle
from duels.coach.services import practice, studies, training
from duels.models import Seat
from duels.presenters.card import sections
from duels.presenters.table import turn_at
from duels.selectors.duels import duel_or_404


@require_safe
@player_page
def next_position(request: HttpRequest, player: User) -> HttpResponse:
    wanted = request.GET.get("habit", "")
    if wanted and wanted not in Habit.values:
        raise Http404
    habit = Habit(wanted) if wanted else None
    if answered := _answered(player, request.GET.get("answered", "")):
        return _position_page(request, answered, habit, tries=answered.tries - 1)
    studies.study_latest(player)
    try:
        puzzle = training.next_for(player, habit)
    except Refusal as refusal:
        return limits.NEW_POSITIONS.refusal_page(request, "429.html", why=str(refusal))
    return _position_page(request, puzzle, habit, puzzle.tries)


@require_safe
@player_page
def drill(request: HttpRequest, player: User, duel_id: str, number: int) -> HttpResponse:
    """Shows one of the player's own mistakes as a position to solve, whether or not it is due."""
    try:
        puzzle = training.mistake_in(player, duel_id, number)
    except Refusal as refusal:
        return limits.NEW_POSITIONS.refusal_page(request, "429.html", why=str(refusal))
    if puzzle is None:
        messages.error(request, _("That is not among your mistakes to drill, so here is another position."))
        return redirect("training")
    return _position_page(request, puzzle, None, puzzle.tries)


@require_safe
@player_page
def habits(request: HttpRequest, player: User) -> HttpResponse:
    studies.study_latest(player)
    context = {"due": training.due_for(player).exclude(result=None, tries=0).count()}
    return render(request, "coach/habits.html", context | presenters.habits_of(player))


def _answered(player: User, puzzle_id: str) -> Puzzle | None:
    """After an answer, the page puts the position's id into its URL, so that a reload shows the verdict again."""
    if not re.fullmatch(r"[0-9]{1,18}", puzzle_id):
        return None
    return Puzzle.objects.filter(pk=puzzle_id, player=player, tries__gt=0).first()


def _position_page(request: HttpRequest, puzzle: Puzzle, habit: Habit | None, tries: int) -> HttpResponse:
    """The page as it was after `tries` answers. If there is a later answer, the socket sends its verdict."""
    parts = presenters.question(puzzle, request.LANGUAGE_CODE)
    context = {"puzzle": puzzle, "card": puzzle.card, "habit": habit, "parts": parts, "sections": sections(parts)}
    return render(request, "coach/training.html", context | {"tries": tries, "turn": turn_at(puzzle.card, tries)})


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
    context = {"seat": seat, "decision": practice.last_decision(seat), "hint": wants_hint and practice.hint(seat)}
    return render(request, "coach/panel.html", context)


def _seat_or_404(duel_id: str, player: User) -> Seat:
    try:
        return practice.coached_seat(duel_or_404(duel_id), player.pk)
    except Refusal:
        raise Http404 from None
