"""The review's "Try again" dialog, in which a viewer makes one decision of a finished duel again."""

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.players.visitors import player_or_visitor_id
from config.web.limits import Limit, network_of
from duels.kinds import DiceAccess
from duels.models import Duel, Side, Status
from duels.presenters.moves import bars_of_win_chances, in_points
from duels.reviews import solution
from duels.reviews.stories import good_gamble_in
from duels.rules.card import play_all
from duels.rules.errors import IllegalMove, MalformedMove
from duels.rules.moves import Move, Roll, parse_move
from duels.selectors.duels import duel_or_404
from duels.selectors.viewing import dice_access_of
from duels.services import refusals
from duels.solver.outlook import candidates
from duels.solver.review import TOO_CLOSE, Decision, judge

RETRIES = Limit("retries", 120, 60)  # by player, or by address for someone who is not logged in


@require_safe
def retry(request: HttpRequest, duel_id: str, side: str, number: int) -> HttpResponse:
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    if not RETRIES.allows(viewer_id or network_of(request.META["REMOTE_ADDR"])):
        why = _("Too many attempts in a short time. Wait a while and try again.")
        status = 200 if "HX-Request" in request.headers else 429  # htmx shows only successful responses.
        return RETRIES.refusal_page(request, "duels/replay/retry_answer.html", status, error=why)
    decision = _decision_or_404(duel, viewer_id, side, number)
    card = decision.card
    scores = [move for move in candidates(card) if not isinstance(move, Roll)]
    context = {"duel": duel, "decision": decision, "scores": scores}
    if "move" not in request.GET:
        return render(request, "duels/replay/retry.html", context)
    try:
        move = _read_move(request.GET)
        card.play(move, duel.seed_bytes)
    except MalformedMove:
        context["error"] = _("That is not a move.")
    except IllegalMove as error:
        context["error"] = str(refusals.illegal_move(error))
    else:
        tried = judge(solution.values(), card, move)
        gamble = good_gamble_in(duel, Side(side), tried)
        context |= {"tried": tried, "grade": _grade(tried, decision), "chances": gamble and bars_of_win_chances(gamble)}
    return render(request, "duels/replay/retry_answer.html", context)


def _decision_or_404(duel: Duel, viewer_id: int | None, side: str, number: int) -> Decision:
    if duel.status == Status.FINISHED and dice_access_of(duel, viewer_id) >= DiceAccess.CARDS:
        moves = next((seat.moves for seat in duel.seats if seat.side == side), ())
        if 0 < number <= len(moves) and (card := play_all(duel.rules, duel.seed_bytes, moves[: number - 1])).throws:
            return judge(solution.values(), card, moves[number - 1], number)
    raise Http404


def _read_move(form: QueryDict) -> Move:
    text = str(form["move"])
    return parse_move(" ".join([text, *form.getlist("keep")]) if text == "roll" else text)


def _grade(tried: Decision, in_the_duel: Decision) -> str:
    if tried.is_best:
        return "best"
    if in_points(tried.lost) == in_points(in_the_duel.lost) or abs(tried.lost - in_the_duel.lost) < TOO_CLOSE:
        return "same"
    return "better" if tried.lost < in_the_duel.lost else "worse"
