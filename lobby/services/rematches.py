"""Rematches. Either player can offer one, and when the other accepts, both are seated at a new table with new dice."""

from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.notices.inbox import notify, retract
from accounts.players.events import refresh_pages
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from duels.kinds import kind_of
from duels.models import Duel, Status
from duels.services.seating import seat_both
from lobby import notices
from lobby.admission.checks import check_may_rematch
from lobby.models import Rematch
from lobby.services.invitations import throttle_invitations


@retried_transaction
def agree(duel: Duel, player: User, accepting: bool = False) -> Rematch:
    """Offer a rematch, or accept the opponent's offer."""
    player, opponent = lock(player.pk, opponent_in(duel, player).pk)
    rematch = current_rematch(duel)
    if rematch and (rematch.next_duel_id or rematch.offered_by_id == player.pk):
        return rematch
    if accepting and not rematch:
        raise Refusal("no_offer", _("That offer was withdrawn."))
    terms = replace(duel.terms, max_strength=None)
    check_may_rematch(player, opponent, terms, is_accepting=rematch is not None)
    if not kind_of(duel).is_open:
        raise Refusal("no_rematch", _("This kind of duel has no rematch."))
    if rematch is None:
        Rematch.objects.filter(duel=duel).delete()  # There may be an earlier rematch that fell through.
        throttle_invitations(player)
        notify(opponent.pk, notices.REMATCH_OFFERED, player.pk, duel.pk)
        return Rematch.objects.create(duel=duel, offered_by=player, offered_to=opponent)
    rematch.next_duel = seat_both(opponent, player, terms)
    rematch.save()
    retract(player.pk, notices.REMATCH_OFFERED, duel.pk)
    notify(opponent.pk, notices.REMATCH_ACCEPTED, player.pk, rematch.next_duel.pk)
    return rematch


@retried_transaction
def cancel(duel: Duel, player: User, is_own_offer: bool | None = None) -> None:
    """Withdraw the player's own offer, or decline the opponent's. `is_own_offer` says which the page showed."""
    lock(player.pk, opponent_in(duel, player).pk)
    rematch = current_rematch(duel)
    if rematch is None:
        return
    if rematch.next_duel_id:
        raise Refusal("rematch_accepted", _("The rematch has already been accepted."))
    if is_own_offer not in (None, rematch.offered_by_id == player.pk):
        message = _("That offer of a rematch is over, and %(name)s has offered a new one.")
        raise Refusal("other_offer", message, name=rematch.offered_by)
    drop(rematch)
    if rematch.offered_to_id == player.pk:
        notify(rematch.offered_by_id, notices.REMATCH_DECLINED, player.pk, duel.pk)


def current_rematch(duel: Duel) -> Rematch | None:
    rematch = Rematch.objects.filter(duel=duel).select_related("next_duel").first()
    return None if rematch is None or rematch.fell_through else rematch


def drop(offer: Rematch) -> None:
    Rematch.objects.filter(pk=offer.pk).delete()
    retract(offer.offered_to_id, notices.REMATCH_OFFERED, offer.duel_id)
    refresh_pages(offer.offered_by_id)


def opponent_in(duel: Duel, player: User) -> User:
    seat = duel.seat_of(player.pk)
    if not (seat and seat.other.player and duel.status == Status.FINISHED):
        raise Refusal("no_rematch", _("Only the players of a finished duel can have a rematch."))
    return seat.other.player
