"""What a player does about their own part. Doing it twice is doing it once."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.players.locks import lock
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from lobby.admission.checks import check_may_play
from lobby.tournaments.models import HOLDS_A_PLACE, Entrant, Phase, Tournament
from lobby.tournaments.services import admission, conflicts, turns


@retried_transaction
def join(tournament_id: int, player: User) -> None:
    """Or come back from a pause."""
    tournament = turns.take(tournament_id)
    (player,) = lock(player.pk)
    check_may_play(player)
    if entrant := tournament.entrants.filter(player=player).first():
        admission.check_not_over(tournament)
        admission.check_not_removed(entrant)
        tournament.entrants.filter(pk=entrant.pk).update(is_paused=False)
    else:
        admission.check_may_join(tournament, player.rating.strength, places_taken(tournament))
        tournament.entrants.create(player=player, gave_up_place=conflicts.has_ruled_in(tournament, player))


@retried_transaction
def pause(tournament_id: int, player: User) -> None:
    """From the next round on."""
    entrant = _entrant(turns.take(tournament_id), player)
    Entrant.objects.filter(pk=entrant.pk).update(is_paused=True)


@retried_transaction
def leave(tournament_id: int, player: User) -> None:
    tournament = turns.take(tournament_id)
    if tournament.status != Phase.OPEN:
        admission.check_not_over(tournament)
        raise Refusal("begun", _("The tournament has begun. You can pause instead."))
    tournament.entrants.filter(player=player, is_removed=False).delete()


def places_taken(tournament: Tournament) -> int:
    return tournament.entrants.filter(HOLDS_A_PLACE).count()


def _entrant(tournament: Tournament, player: User) -> Entrant:
    admission.check_not_over(tournament)
    entrant = tournament.entrants.filter(player=player).first()
    if entrant is None:
        raise Refusal("not_joined", _("You have not joined this tournament."))
    return entrant
