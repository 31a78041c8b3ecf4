"""A rematch is a challenge on the terms of a duel that is over. `challenges` answers it like any other."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from duels.kinds import kind_of
from duels.models import Duel, Status
from lobby.models import Challenge
from lobby.services import challenges


@retried_transaction
def offer(duel: Duel, player: User) -> Challenge:
    """If the opponent has offered the rematch already, this accepts it."""
    opponent = opponent_for_a_rematch(duel, player)
    if opponent is None:
        raise Refusal("no_rematch", _("Only the players of a finished duel can have a rematch."))
    lock(player.pk, opponent.pk)
    if (rematch := current_rematch(duel)) and rematch.is_accepted:
        return rematch
    return challenges.send(player, opponent, duel.terms, rematch_of=duel)


def opponent_for_a_rematch(duel: Duel, player: User) -> User | None:
    seat = duel.seat_of(player.pk)
    return seat.other.player if seat and kind_of(duel).has_rematch and not duel.is_live else None


def current_rematch(duel: Duel) -> Challenge | None:
    """The rematch that is pending, in play or played. One whose duel became void can be offered again."""
    latest = Challenge.objects.filter(rematch_of=duel).order_by("-sent_at").first()
    if latest and latest.is_accepted:
        is_on = Duel.objects.filter(pk=latest.pk, status__in=[Status.PLAYING, Status.FINISHED]).exists()
        return latest if is_on else None
    return latest if latest and latest.is_pending else None
