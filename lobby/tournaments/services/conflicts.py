"""Keeps a moderator or an organiser from ruling in their own favour.

A ban's effect on final places needs nothing here: `standings.rank` gives no place to a moderator who gains one by it.
But a round that a rival was kept out of cannot be given back, so a place that is given up here is given up for good.
"""

from django.db.models import Q, QuerySet

from accounts.models import Measure, User
from accounts.players.sanctions import SHUTTING_OUT
from duels.models import Duel
from lobby.tournaments.models import Entrant, Phase, Tournament
from lobby.tournaments.rules.standings import Mark, Score
from lobby.tournaments.selectors.sheet import Sheet, read_sheet

_ON_A_DUEL = (Measure.Kind.CLOSE, Measure.Kind.ANNUL, Measure.Kind.UNDO)


def has_joined_tournament_of(moderator: User, duel: Duel) -> bool:
    return Entrant.objects.filter(player=moderator, tournament__pairings__duel=duel).exists()


def sidelines_a_rival(sheet: Sheet, moderator_id: int, player_id: int) -> bool:
    """Whether shutting the player out would help the moderator.

    It would if the player has something left to play, and has at least the moderator's points, or would have them by
    winning the duel that they are in.
    """
    own, theirs = sheet.standing_of(moderator_id), sheet.standing_of(player_id)
    if not (sheet.tournament.status == Phase.RUNNING and own and theirs):
        return False
    is_playing = any(score.mark is Mark.PLAYING for score in theirs.scores)
    plays_on = sheet.tournament.has_rounds_to_pair and not sheet.entrants[player_id].is_removed
    within_reach = theirs.half_points + is_playing * Score(Mark.WIN).half_points
    return (is_playing or plays_on) and within_reach >= own.half_points


def give_up_places(moderator: User, player: User) -> None:
    """In each running tournament in which shutting the player out would help the moderator."""
    for tournament in joined_by(player).filter(status=Phase.RUNNING, pk__in=joined_by(moderator)):
        if sidelines_a_rival(read_sheet(tournament), moderator.pk, player.pk):
            tournament.entrants.filter(player=moderator).update(gave_up_place=True)


def joined_by(player: User) -> QuerySet[Tournament]:
    return Tournament.objects.filter(entrants__player=player, cancelled=False).order_by("pk")


def has_ruled_in(tournament: Tournament, player: User) -> bool:
    """Since its first round. Such a player can still join, but without a place. Otherwise they would rule first."""
    if tournament.has_forced_forfeit and player.pk == tournament.organiser_id:
        return True
    duels = Duel.objects.filter(pk__in=tournament.pairings.values("duel"))
    began_at = duels.order_by("opened_at").values_list("opened_at", flat=True).first()
    if began_at is None:
        return False
    on_a_duel = Q(kind__in=_ON_A_DUEL, duel_id__in=duels.values("pk"))
    on_a_player = Q(kind__in=SHUTTING_OUT, player__in=tournament.entrants.values("player"), made_at__gte=began_at)
    return Measure.objects.filter(on_a_duel | on_a_player, moderator=player).exists()
