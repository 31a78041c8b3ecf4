"""The lobby's buttons on other apps' pages."""

from typing import Any

from django import template

from accounts.models import User
from config.web.refusals import Refusal, why_not
from duels.models.terms import Terms
from duels.selectors.duels import load
from lobby.admission.checks import check_may_challenge
from lobby.presenters import buttons

register = template.Library()
register.inclusion_tag("lobby/table/others_waiting.html", name="others_waiting")(buttons.others_waiting_context)
register.inclusion_tag("lobby/challenges/dialog.html", name="challenge_dialog")(buttons.challenge_context)


@register.inclusion_tag("lobby/table/invitation_banner.html")
def free_seat(viewer: Any, duel_id: str) -> dict[str, Any]:
    return buttons.free_seat_context(viewer if viewer.is_authenticated else None, load(duel_id))


@register.filter
def why_not_challenge(player: User, other: User) -> Refusal | None:
    return why_not(check_may_challenge, player, other)


@register.filter
def as_terms(stored: dict[str, Any]) -> Terms:
    return Terms.of(stored)
