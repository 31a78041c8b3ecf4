"""How a player joins, pauses and leaves. Repeating any of these changes nothing."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.players.sanctions import check_may_play
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from lobby.tournaments.models import TAKES_PART, Phase, Tournament
from lobby.tournaments.services import admission, conflicts
from lobby.tournaments.services.locks import lock_tournament


@retried_transaction
def join(tournament_id: int, player: User) -> None:
    """Adds the player to the tournament, or ends their pause."""
    tournament = lock_tournament(tournament_id)
    (player,) = lock(player.pk)
    check_may_play(player)
    if entrant := tournament.entrants.filter(player=player).first():
        admission.check_not_over(tournament)
        if entrant.is_removed:
            raise Refusal("removed", _("The organiser removed you from this tournament."))
        tournament.entrants.filter(pk=entrant.pk).update(is_paused=False)
    else:
        is_invited = tournament.invitees.filter(player=player).exists()
        admission.check_may_join(tournament, player.rating.strength, places_taken(tournament), is_invited)
        tournament.entrants.create(player=player, gave_up_place=conflicts.has_ruled_in(tournament, player))


@retried_transaction
def pause(tournament_id: int, player: User) -> None:
    """Leaves the player out from the next round on."""
    tournament = lock_tournament(tournament_id)
    admission.check_not_over(tournament)
    if not tournament.entrants.filter(player=player).update(is_paused=True):
        raise Refusal("not_joined", _("You have not joined this tournament."))


@retried_transaction
def leave(tournament_id: int, player: User) -> None:
    tournament = lock_tournament(tournament_id)
    if tournament.status != Phase.OPEN:
        admission.check_not_over(tournament)
        raise Refusal("begun", _("The tournament has begun. You can pause instead."))
    tournament.entrants.filter(player=player, is_removed=False).delete()


def places_taken(tournament: Tournament) -> int:
    return tournament.entrants.filter(TAKES_PART).count()
