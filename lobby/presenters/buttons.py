"""Which of the lobby's buttons a page shows. Each asks the check that guards its action."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User
from config.web.refusals import Refusal, why_not
from duels.kinds import has_a_free_seat
from duels.models import NEW_MU, Duel, Status
from duels.selectors.duels import with_players
from lobby.admission import checks as admission
from lobby.selectors import others_waiting


def hindrance(refusal: Refusal | None) -> Refusal | None:
    """A refusal that offers another table is worth the press."""
    return None if isinstance(refusal, admission.TableOffer) else refusal


def seat_for(player: User | None, duel: Duel) -> dict[str, Any]:
    """What somebody who is not seated at a table is offered there."""
    is_free = has_a_free_seat(duel) and not (player and duel.seat_of(player.pk))
    offer: dict[str, Any] = {"duel_id": duel.pk, "is_free": is_free, "player": player}
    if player:
        invitation = duel.invitations.unanswered().filter(invitee=player).select_related("host").first()
        offer |= {"invitation": invitation, "is_invited": is_free and invitation and invitation.host == duel.host}
        offer["why_not"] = hindrance(why_not(admission.check_may_sit, duel, player)) if is_free else None
    return offer


def who_else_waits(player: User, duel_id: str, is_waiting: bool) -> dict[str, Any]:
    """What a table that quick play opened says of the other tables, for as long as it waits."""
    return {"duel_id": duel_id, "others": others_waiting(admission.as_seeker(player)) if is_waiting else None}


def host_shown(request: HttpRequest, duel_id: str) -> str:
    """The field is named after its table, because all the buttons of a page share one form."""
    return request.POST.get(f"host-of-{duel_id}", "")


def sitting_down(duel_id: str) -> str:
    duel = with_players().filter(pk=duel_id, status=Status.WAITING).first()
    if duel is None:
        return _("That seat is no longer free.")
    if not duel.terms.admits(strength := round(NEW_MU)):
        words = _("%(name)s's table admits a strength of up to %(limit)d. A new account starts at %(strength)d.")
        return words % {"name": duel.host, "limit": duel.max_strength, "strength": strength}
    return _("Once you are in, you sit down at %(name)s's table.") % {"name": duel.host}
