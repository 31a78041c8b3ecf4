"""Parting: from one player by a block, or from everyone by deletion, suspension or a ban."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.locks import lock
from accounts.models import Block, User
from accounts.refusals import Refusal
from duels.models import LIVE, Duel
from duels.seats import Side
from duels.services import play
from duels.services.changes import announce_tables
from lobby.models import Invitation, Rematch
from lobby.services import invitations, rematches


@transaction.atomic
def block(player: User, other: User) -> None:
    if player == other:
        raise Refusal("yourself", _("You cannot block yourself."))
    lock(player.pk, other.pk)
    Block.objects.get_or_create(blocker=player, blocked=other)
    pair = [player, other]
    _drop_offers(Q(host__in=pair, invitee__in=pair), Q(offered_by__in=pair, offered_to__in=pair))
    announce_tables(player.pk, other.pk)


def unblock(player: User, other: User) -> None:
    player.blocks.filter(blocked=other).delete()
    announce_tables(player.pk, other.pk)


def depart(player: User) -> None:
    """For a player who is already shut out, in a committed transaction.

    Each step is a transaction of its own: holding one duel or player while waiting for the next could deadlock.
    """
    _drop_offers(Q(host=player) | Q(invitee=player), Q(offered_by=player) | Q(offered_to=player))
    play.withdraw(player.pk)


def finish_departures() -> None:
    """For those whose `depart` was cut short by a crash or an outage."""
    for side in Side:
        stayed = Duel.objects.filter(**{f"{side}__is_active": False, f"{side}_done_at": None}, status__in=LIVE)
        for player in User.objects.filter(pk__in=stayed.values(side)):
            depart(player)


def _drop_offers(which_invitations: Q, which_rematches: Q) -> None:
    for invitation in Invitation.objects.unanswered().filter(which_invitations):
        invitations.withdraw(invitation)
    for offer in Rematch.objects.filter(which_rematches, next_duel=None):
        rematches.drop(offer)
    announce_tables()
