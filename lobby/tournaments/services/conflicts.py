"""Keeps a moderator or an organiser from ruling in their own favour.

Final places need nothing here, because `standings.rank` gives no place to a moderator who gains one by a ban.
Shutting a rival out of a running tournament costs the place permanently, since missed rounds cannot be given back.
"""

from django.db.models import Q, QuerySet

from accounts.models import Measure, User
from accounts.players.sanctions import SHUTTING_OUT
from duels.models import Duel
from lobby.tournaments.models import Pairing, Phase, Tournament
from lobby.tournaments.rules.standings import Mark, Score
from lobby.tournaments.selectors.state import TournamentState, read_state

_ON_A_DUEL = (Measure.Kind.CLOSE, Measure.Kind.ANNUL, Measure.Kind.UNDO)


def sanction_helps_moderator(state: TournamentState, moderator_id: int, player_id: int) -> bool:
    """Whether shutting the player out would help the moderator.

    It would if the player has something left to play, and has at least the moderator's points, or would have them by
    winning the duel that they are in.
    """
    own, theirs = state.standings_by_player.get(moderator_id), state.standings_by_player.get(player_id)
    if not (state.tournament.status == Phase.RUNNING and own and theirs):
        return False
    is_playing = any(score.mark is Mark.PLAYING for score in theirs.scores)
    plays_on = state.tournament.has_rounds_to_pair and not state.entrants[player_id].is_removed
    possible_half_points = theirs.half_points + is_playing * Score(Mark.WIN).half_points
    return (is_playing or plays_on) and possible_half_points >= own.half_points


def give_up_places(moderator: User, player: User) -> None:
    """Takes away the moderator's place in each running tournament where shutting the player out would help them."""
    for tournament in joined_by(player).filter(status=Phase.RUNNING, pk__in=joined_by(moderator)):
        if sanction_helps_moderator(read_state(tournament), moderator.pk, player.pk):
            tournament.entrants.filter(player=moderator).update(gave_up_place=True)


def joined_by(player: User) -> QuerySet[Tournament]:
    return Tournament.objects.filter(entrants__player=player, cancelled=False).order_by("pk")


def duels_in_tournaments_of(player: User) -> QuerySet[Duel]:
    """Every duel of every tournament that the player has joined, whoever plays in it."""
    pairings = Pairing.objects.filter(tournament__entrants__player=player, duel__isnull=False)
    return Duel.objects.filter(pk__in=pairings.values("duel"))


def has_ruled_in(tournament: Tournament, player: User) -> bool:
    """Whether the player has made a ruling on the tournament's duels or players since its first round.

    Such a player joins without a place. Otherwise they could avoid these rules by ruling first and joining later.
    """
    if tournament.has_forced_forfeit and player.pk == tournament.organiser_id:
        return True
    duels = Duel.objects.filter(pk__in=tournament.pairings.values("duel"))
    began_at = duels.order_by("opened_at").values_list("opened_at", flat=True).first()
    if began_at is None:
        return False
    on_a_duel = Q(kind__in=_ON_A_DUEL, duel_id__in=duels.values("pk"))
    on_a_player = Q(kind__in=SHUTTING_OUT, player__in=tournament.entrants.values("player"), made_at__gte=began_at)
    return Measure.objects.filter(on_a_duel | on_a_player, moderator=player).exists()
