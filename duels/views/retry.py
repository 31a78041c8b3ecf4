"""Making one decision of a finished duel again."""

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.visitors import sitter_id
from duels import refusals, solution
from duels.kinds import Insight
from duels.models import Duel, Status
from duels.presenters.review import describe
from duels.rules.card import play_all
from duels.rules.errors import IllegalMove, MalformedMove
from duels.rules.moves import Move, Roll, parse_move
from duels.selectors import duel_or_404
from duels.sight import insight_of
from duels.solver.outlook import candidates
from duels.solver.review import NEGLIGIBLE, Decision, judge


@require_safe
def retry(request: HttpRequest, duel_id: str, side: str, number: int) -> HttpResponse:
    duel = duel_or_404(duel_id)
    decision = _decision_or_404(duel, sitter_id(request), side, number)
    card = decision.card
    context = {
        "duel": duel,
        "decision": decision,
        "scores": [(move, describe(card, move)) for move in candidates(card) if not isinstance(move, Roll)],
        "best": describe(card, decision.best),
    }
    if "move" not in request.GET:
        return render(request, "duels/replay/retry.html", context)
    try:
        move = _read_move(request.GET)
        card.play(move, duel.seed_bytes)
    except MalformedMove:
        context["error"] = _("That is not a move.")
    except IllegalMove as error:
        context["error"] = str(refusals.foul(error))
    else:
        tried = judge(solution.values(), card, move)
        context |= {"answer": describe(card, move), "tried": tried, "grade": _grade(tried.lost, decision)}
    return render(request, "duels/replay/retry_answer.html", context)


def _decision_or_404(duel: Duel, viewer_id: int | None, side: str, number: int) -> Decision:
    if duel.status == Status.FINISHED and insight_of(duel, viewer_id) >= Insight.CARDS:
        moves = next((seat.moves for seat in duel.seats if seat.side == side), ())
        if 0 < number <= len(moves) and (card := play_all(duel.rules, duel.seed_bytes, moves[: number - 1])).throws:
            return judge(solution.values(), card, moves[number - 1], number)
    raise Http404


def _read_move(form: QueryDict) -> Move:
    text = str(form["move"])
    return parse_move(" ".join([text, *form.getlist("keep")]) if text == "roll" else text)


def _grade(lost: float, decision: Decision) -> str:
    if lost < NEGLIGIBLE:
        return "best"
    if abs(lost - decision.lost) < NEGLIGIBLE:
        return "same"
    return "better" if lost < decision.lost else "worse"
