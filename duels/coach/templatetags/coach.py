"""Filters with which the coach's templates add explanations and buttons to a duel's pages."""

from django import template

from duels.coach.analysis.hard_moves import HardMove, hardest_moves
from duels.coach.analysis.reasons import reason_for
from duels.coach.analysis.sentences import explain
from duels.coach.kinds import COACHED
from duels.presenters.review import ReviewedSeat
from duels.selectors.viewing import DuelView
from duels.solver.review import Decision

register = template.Library()
register.filter(reason_for)


@register.filter
def why(mistake: Decision) -> str:
    return explain(mistake).text


@register.filter
def hard_moves(seats: list[ReviewedSeat]) -> list[tuple[ReviewedSeat, HardMove]]:
    return [(seat, move) for seat in seats for move in hardest_moves(seat.review)]


@register.filter
def is_coached(view: DuelView) -> bool:
    return view.seated and view.kind == COACHED
