from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.decorators import player_page
from accounts.models import User
from duels.coach import presenters, studies, training
from duels.coach.habits import Habit
from duels.coach.models import Puzzle
from duels.presenters.card import sections
from duels.presenters.table import turn_at


@require_safe
@player_page
def next_position(request: HttpRequest, player: User) -> HttpResponse:
    wanted = request.GET.get("habit", "")
    if wanted and wanted not in Habit.values:
        raise Http404
    studies.study_latest(player)
    habit = Habit(wanted) if wanted else None
    return _at_the_table(request, training.next_for(player, habit), habit)


@require_safe
@player_page
def drill(request: HttpRequest, player: User, duel_id: str, number: int) -> HttpResponse:
    """One mistake of the player's own, whether or not it is due."""
    studies.study(studies.backlog().filter(player=player, duel=duel_id))
    puzzle = Puzzle.objects.filter(player=player, result__duel=duel_id, number=number, is_clear=True).first()
    if puzzle is None:
        messages.error(request, _("That is not among your mistakes to drill, so here is another position."))
        return redirect("training")
    return _at_the_table(request, puzzle, None)


@require_safe
@player_page
def habits(request: HttpRequest, player: User) -> HttpResponse:
    studies.study_latest(player)
    context = {"due": training.due_for(player).exclude(result=None).count()}
    return render(request, "coach/habits.html", context | presenters.habits_of(player))


def _at_the_table(request: HttpRequest, puzzle: Puzzle, habit: Habit | None) -> HttpResponse:
    parts = presenters.question(puzzle, request.LANGUAGE_CODE)
    context = {"puzzle": puzzle, "card": puzzle.card, "habit": habit, "parts": parts, "sections": sections(parts)}
    return render(request, "coach/training.html", context | {"turn": turn_at(puzzle.card, puzzle.tries)})
