"""An invitation points a player to a table. It neither hides nor reserves it."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts import limits
from accounts.locks import lock
from accounts.models import Notice, User
from accounts.notices import notify, retract, wake
from accounts.refusals import Refusal
from duels import transitions
from duels.models import Duel, Status
from duels.selectors import load
from duels.services.changes import announce_tables, change
from lobby import admission
from lobby.models import Answer, Invitation
from lobby.services.tables import join


@transaction.atomic
def invite(duel: Duel, host: User, invitee: User) -> None:
    host, invitee = lock(host.pk, invitee.pk)
    duel = load(duel.pk)
    admission.check_may_invite(duel, host, invitee)
    earlier = duel.invitations.filter(invitee=invitee, host=host).first()
    if earlier and earlier.answer == Answer.NONE:
        return
    if earlier and earlier.answer == Answer.DECLINED:
        raise Refusal("declined", _("%(name)s has already declined this table."), name=invitee)
    spend_an_invitation(host)
    Invitation.objects.update_or_create(duel=duel, invitee=invitee, defaults={"host": host, "answer": Answer.NONE})
    _update_table(duel)
    retract(invitee.pk, Notice.Kind.INVITED, duel.pk)
    notify(invitee.pk, Notice.Kind.INVITED, host.pk, duel.pk)


def spend_an_invitation(player: User) -> None:
    if not limits.INVITATIONS.allows(player.pk):
        raise Refusal("too_many_invitations", _("You have sent too many invitations. Try again within the hour."))


def accept(duel: Duel, invitee: User) -> Duel:
    """Sit down. If that is no longer possible, the refusal offers a new table with whoever invited."""
    invitation = _invitation_of(duel, invitee)
    if duel.is_live and duel.seat_of(invitee.pk):
        return duel
    try:
        if duel.status == Status.WAITING and duel.host_id != invitation.host_id:
            raise admission.table_gone()
        return join(duel, invitee)
    except Refusal as refusal:
        if refusal.code not in ("seat_taken", "table_gone"):
            raise
    admission.check_available(invitee, invitation.host)
    retract(invitee.pk, Notice.Kind.INVITED, duel.pk)
    message = _("The seat that %(name)s invited you to is no longer free.")
    raise admission.TableOffer("invitation_lapsed", message, invitation.host, duel.terms)


@transaction.atomic
def decline(duel: Duel, invitee: User) -> None:
    invitation = _invitation_of(duel, invitee)
    lock(invitation.host_id)
    if Invitation.objects.pending().filter(pk=invitation.pk).update(answer=Answer.DECLINED):
        notify(invitation.host_id, Notice.Kind.DECLINED, invitee.pk, duel.pk)
        _update_table(duel)
    else:
        Invitation.objects.unanswered().filter(pk=invitation.pk).update(answer=Answer.DECLINED)
    retract(invitee.pk, Notice.Kind.INVITED, duel.pk)


@transaction.atomic
def withdraw(invitation: Invitation) -> None:
    lock(invitation.host_id)
    Invitation.objects.filter(pk=invitation.pk).delete()
    _update_table(invitation.duel)
    retract(invitation.invitee_id, Notice.Kind.INVITED, invitation.duel_id)
    wake(invitation.host_id)


def _invitation_of(duel: Duel, invitee: User) -> Invitation:
    invitation = duel.invitations.filter(invitee=invitee).select_related("host").first()
    if invitation is None:
        raise Refusal("not_invited", _("That invitation was withdrawn."))
    return invitation


def _update_table(duel: Duel) -> None:
    def edit(draft: Duel, now: datetime) -> None:
        transitions.mark_invited(draft, Invitation.objects.pending().filter(duel=draft).exists(), now)

    change(load(duel.pk), edit)
    announce_tables()
