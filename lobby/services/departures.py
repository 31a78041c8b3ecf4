"""Blocking a player, and clearing up after a departure: an account that was deleted, suspended or banned."""

from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Block, User, lock
from accounts.players import following
from accounts.programs.services import programs_of
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from duels.models import LIVE, Duel, Side, Status
from duels.selectors.duels import live_duels_of
from duels.services import play
from duels.services.changes import announce_tables, change
from lobby.models import Challenge, Invitation
from lobby.services import challenges, invitations


@retried_transaction
def block(player: User, other: User) -> int:
    """A block spares the tables where the blocker has already rolled. Returns how many of those are waiting.

    Without that exception, a player could dodge a bad card by blocking every opponent.
    """
    if player.pk in (other.pk, other.owner_id):
        raise Refusal("yourself", _("You cannot block yourself."))
    ours = player.with_programs()
    theirs = list(programs_of(other.owner)) if other.owner else other.with_programs()
    lock(*(each.pk for each in [other, *ours, *theirs]))  # Locking a program later could deadlock with its challenge.
    spared = [duel.pk for duel in _duels_rolled_in(player)]
    stored = Block.objects.get_or_create(blocker=player, blocked=other, defaults={"spared_tables": spared})[0]
    following.unfollow_each_other(player, other)
    pair = [player, other]
    between_them = Q(challenger__in=ours, opponent__in=theirs) | Q(challenger__in=theirs, opponent__in=ours)
    _drop_offers(Q(host__in=pair, invitee__in=pair), between_them)
    announce_tables(player.pk, other.pk)
    return Duel.objects.filter(pk__in=stored.spared_tables, status=Status.WAITING).count()


@retried_transaction
def unblock(player: User, other: User) -> None:
    """Lift a block. A rated table where the player first rolled during the block stays closed to `other`.

    Otherwise they could block everybody, play, and unblock only when the card is good.
    """

    def close(draft: Duel, now: datetime) -> None:
        draft.closed_to = sorted({*draft.closed_to, other.pk})

    lock(player.pk)
    for lifted in player.blocks.filter(blocked=other):
        for duel in _duels_rolled_in(player):
            if duel.rated and duel.pk not in lifted.spared_tables:
                change(duel, close)
        lifted.delete()
    announce_tables(player.pk, other.pk)


def _duels_rolled_in(player: User) -> list[Duel]:
    duels = live_duels_of([player.pk]).order_by("pk")
    return [duel for duel in duels if (seat := duel.seat_of(player.pk)) and seat.started]


def remove_from_tables(player: User, **signal: object) -> None:
    """Withdraw the offers of a deactivated player and their programs, and take them off their tables.

    Call it after the deactivation commits. Each step is its own transaction, because holding one row's lock while
    waiting for the next could deadlock.
    """
    for each in player.with_programs():
        _drop_offers(Q(host=each) | Q(invitee=each), Q(challenger=each) | Q(opponent=each))
        play.withdraw(each.pk)


def finish_departures() -> None:
    """A job that finds deactivated players who are still seated, as after a crash or an outage, and removes them."""
    for side in Side:
        awaits_result = Q(
            **{f"{side}__deleted_at__isnull": False, f"{side}_done_at__isnull": False}, status=Status.PLAYING
        )
        still_seated = Duel.objects.filter(**{f"{side}__is_active": False}, status__in=LIVE).exclude(awaits_result)
        for player in User.objects.filter(pk__in=still_seated.values(side)):
            remove_from_tables(player)


def _drop_offers(which_invitations: Q, which_challenges: Q) -> None:
    for invitation in Invitation.objects.unanswered().filter(which_invitations):
        invitations.withdraw(invitation)
    challenges.withdraw_all(Challenge.objects.filter(which_challenges))
    announce_tables()
