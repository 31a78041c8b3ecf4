"""Filters with which the coach's templates add explanations and buttons to a duel's pages."""

from django import template

from duels.coach.analysis.moves import compare
from duels.coach.analysis.sentences import explain
from duels.coach.kinds import COACHED
from duels.rules.moves import Close
from duels.selectors.viewing import DuelView
from duels.solver.review import Decision

register = template.Library()


@register.filter
def why(mistake: Decision) -> str:
    return explain(mistake).text


@register.filter
def can_be_drilled(decision: Decision) -> bool:
    move = decision.move
    return not isinstance(move, Close) and compare(decision.card, move).is_worth_drilling


@register.filter
def is_coached(view: DuelView) -> bool:
    return view.seated and view.kind == COACHED
