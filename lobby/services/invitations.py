"""Invitations. An invitation only points a player to a table: the table stays public, and anybody may sit down."""

from datetime import datetime

from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.notices.inbox import lapse, notify, retract
from accounts.players.events import refresh_pages
from config.db.transactions import retried_transaction
from config.web import limits
from config.web.refusals import Refusal
from duels.models import Duel, Status
from duels.selectors.duels import load
from duels.services import transitions
from duels.services.changes import announce_tables, change
from lobby import notices
from lobby.admission.checks import ChallengeOffer, check_available, check_may_invite, table_gone
from lobby.models import Answer, Invitation
from lobby.services.tables import join


@retried_transaction
def invite(duel: Duel, host: User, invitee: User) -> None:
    host, invitee = lock(host.pk, invitee.pk)
    duel = load(duel.pk)
    check_may_invite(duel, host, invitee)
    earlier = duel.invitations.filter(invitee=invitee, host=host).first()
    if earlier and earlier.answer == Answer.NONE:
        return
    if earlier and earlier.answer == Answer.DECLINED:
        raise Refusal("declined", _("%(name)s has already declined this table."), name=invitee)
    throttle_invitations(host, invitee)
    Invitation.objects.update_or_create(duel=duel, invitee=invitee, defaults={"host": host, "answer": Answer.NONE})
    _update_invited_flag(duel)
    _send_notice(invitee.pk, duel)


def renew(duel: Duel, **signal: object) -> None:
    """Restore the invitations that lapsed when the seat was taken. Called when the seat is free again."""
    lapsed = duel.invitations.filter(answer=Answer.LAPSED, host=duel.host_id)
    if invitee_ids := list(lapsed.values_list("invitee", flat=True)):
        lapsed.update(answer=Answer.NONE)
        _update_invited_flag(duel)
        for invitee_id in invitee_ids:
            _send_notice(invitee_id, duel)


def lapse_notices(duel: Duel, **signal: object) -> None:
    lapse(notices.INVITED, duel.pk)


def _send_notice(invitee_id: int, duel: Duel) -> None:
    retract(invitee_id, notices.INVITED, duel.pk)
    notify(invitee_id, notices.INVITED, duel.host_id, duel.pk)


def throttle_invitations(player: User, receiver: User | None) -> None:
    """An owner's programs share one allowance toward people, so that together they can pester no more than a person."""
    is_shared = player.is_program and receiver and not receiver.is_program
    if not limits.INVITATIONS.allows(f"programs-of-{player.owner_id}" if is_shared else player.pk):
        raise Refusal(
            "too_many_invitations", _("You have sent too many challenges and invitations. Try again within the hour.")
        )


def accept(duel: Duel, invitee: User, host_shown: str = "") -> Duel:
    """Seat the invitee. If the seat is gone, raise a `ChallengeOffer` to challenge the player who invited them."""
    invitation = _invitation_of(duel, invitee)
    if duel.is_live and duel.seat_of(invitee.pk):
        return duel
    try:
        if duel.status == Status.WAITING and duel.host_id != invitation.host_id:
            raise table_gone()
        return join(duel, invitee, host_shown)
    except Refusal as refusal:
        if refusal.code not in ("seat_taken", "table_gone"):
            raise
    check_available(invitee, invitation.host)
    retract(invitee.pk, notices.INVITED, duel.pk)
    message = _("The seat that %(name)s invited you to is no longer free.")
    raise ChallengeOffer("invitation_lapsed", message, invitation.host, duel.terms)


@retried_transaction
def decline(duel: Duel, invitee: User) -> None:
    invitation = _invitation_of(duel, invitee)
    lock(invitation.host_id)
    if (duel := load(duel.pk)).is_live and duel.seat_of(invitee.pk):
        raise Refusal("seated", _("You have already sat down at that table."))
    if Invitation.objects.pending().filter(pk=invitation.pk).update(answer=Answer.DECLINED):
        notify(invitation.host_id, notices.DECLINED, invitee.pk, duel.pk)
        _update_invited_flag(duel)
    else:
        Invitation.objects.unanswered().filter(pk=invitation.pk).update(answer=Answer.DECLINED)
    retract(invitee.pk, notices.INVITED, duel.pk)


@retried_transaction
def withdraw(invitation: Invitation) -> None:
    lock(invitation.host_id)
    Invitation.objects.filter(pk=invitation.pk).delete()
    _update_invited_flag(invitation.duel)
    retract(invitation.invitee_id, notices.INVITED, invitation.duel_id)
    refresh_pages(invitation.host_id)


@retried_transaction
def withdraw_from(duel: Duel, host: User, invitee_id: int) -> None:
    """Withdraw an invitation at the host's request. It is refused if the invitee has already sat down."""
    lock(host.pk)
    duel = load(duel.pk)
    if duel.host_id == host.pk and duel.guest and duel.guest_id == invitee_id:
        raise Refusal("seated", _("%(name)s has already sat down."), name=duel.guest)
    for invitation in duel.invitations.pending().filter(host=host):
        if invitation.invitee_id == invitee_id:
            withdraw(invitation)


def _invitation_of(duel: Duel, invitee: User) -> Invitation:
    invitation = duel.invitations.filter(invitee=invitee).select_related("host").first()
    if invitation is None:
        raise Refusal("not_invited", _("That invitation was withdrawn."))
    return invitation


def _update_invited_flag(duel: Duel) -> None:
    def edit(draft: Duel, now: datetime) -> None:
        transitions.mark_invited(draft, Invitation.objects.pending().filter(duel=draft).exists(), now)

    change(load(duel.pk), edit)
    announce_tables(*duel.player_ids)
