"""Which of the lobby's buttons a table's page shows. A button is shown only if its action would pass its check."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.players.badges import Badge
from config.live.presence import presence
from config.web.refusals import Refusal, why_not
from duels.kinds import has_a_free_seat
from duels.models import NEW_MU, Duel, Status
from duels.models.terms import Terms
from duels.selectors.duels import with_players
from duels.selectors.viewing import DuelView
from lobby.admission.checks import ChallengeOffer, as_candidate, check_may_challenge, check_may_sit
from lobby.forms import ChallengeForm
from lobby.models import Challenge
from lobby.selectors import others_waiting
from lobby.services.challenges import default_clock


def unless_challenge_offer(refusal: Refusal | None) -> Refusal | None:
    """Ignore a `ChallengeOffer`, so that the button stays: clicking it leads to the offer of a casual challenge."""
    return None if isinstance(refusal, ChallengeOffer) else refusal


def free_seat_context(player: User | None, duel: Duel) -> dict[str, Any]:
    """The context for the "Play" button or the invitation that a table shows to somebody who is not seated."""
    is_free = has_a_free_seat(duel) and not (player and duel.seat_of(player.pk))
    context: dict[str, Any] = {"duel_id": duel.pk, "is_free": is_free, "player": player}
    if player:
        invitation = duel.invitations.unanswered().filter(invitee=player).select_related("host").first()
        context |= {"invitation": invitation, "is_invited": is_free and invitation and invitation.host == duel.host}
        context["why_not"] = unless_challenge_offer(why_not(check_may_sit, duel, player)) if is_free else None
    return context


def others_waiting_context(player: User, duel: Duel | DuelView) -> dict[str, Any]:
    """The context for the line about other waiting tables, on a table that quick play has opened."""
    others = others_waiting(as_candidate(player)) if duel.status == Status.WAITING else None
    return {"duel_id": duel.id, "others": others}


def host_shown(request: HttpRequest, duel_id: str) -> str:
    """The host's name as the page showed it. The field has the duel's id because a page's buttons share one form."""
    return request.POST.get(f"host-of-{duel_id}", "")


def explain_seat_after_login(duel_id: str) -> str:
    """The login page's message for somebody who tried to sit down while logged out."""
    duel = with_players().filter(pk=duel_id, status=Status.WAITING).first()
    if duel is None:
        return _("That seat is no longer free.")
    if not duel.terms.admits(strength := round(NEW_MU)):
        words = _("%(name)s's table admits a strength of up to %(limit)d. A new account starts at %(strength)d.")
        return words % {"name": duel.host, "limit": duel.max_strength, "strength": strength}
    return _("Once you are in, you sit down at %(name)s's table.") % {"name": duel.host}


def page_after(challenge: Challenge) -> str:
    """Where a player goes after acting on a challenge: to its duel if there is one, or else to wait for the answer."""
    if challenge.is_accepted or challenge.rematch_of_id:
        return reverse("duel", args=[challenge.pk if challenge.is_accepted else challenge.rematch_of_id])
    return challenge.get_absolute_url()


def challenge_context(player: User, opponent: User) -> dict[str, Any]:
    """The context for the form that challenges one player, on their profile or on a page of its own."""
    return {
        "opponent": Badge.of(opponent),
        "is_online": presence.has(opponent.pk),
        "replaces_one": Challenge.objects.pending()
        .filter(challenger=player, opponent=opponent, rematch_of=None)
        .exists(),
        "why_not": why_not(check_may_challenge, player, opponent),
        "form": ChallengeForm.filled_in(Terms(clock=default_clock(opponent))),
    }
