"""A newcomer's starting strength, from the points lost on their first cards.

A card takes one of the three places as it is finished. It is entered once its duel is over, and has been reviewed.
"""

from collections.abc import Sequence
from statistics import fmean

from django.db.models import Exists, OuterRef, QuerySet

from accounts.locks import lock
from accounts.models import NEW_MU, Rating, User
from accounts.notices import notify
from accounts.prepared import prepared
from accounts.ratings import set_start
from accounts.transactions import retried_transaction
from accounts.visitors import SignUp
from duels.coach import notices
from duels.coach.models import Trial
from duels.kinds import kind_of
from duels.models import Duel, Result, Seat, Status
from duels.rules.moves import Close
from duels.services.changes import announce_tables

CARDS = 3
WEAKEST, STRONGEST = 1200, 1900
_FLAWLESS, _PER_POINT_LOST = 1950, 10
BATCH = 50


def strength_from(losses: Sequence[float]) -> float:
    return min(STRONGEST, max(WEAKEST, _FLAWLESS - _PER_POINT_LOST * fmean(losses))) if losses else NEW_MU


def is_a_trial(seat: Seat, rating: Rating) -> bool:
    """Whether it would count, as one of the player's first three."""
    if seat.duel.rated or kind_of(seat.duel).is_practice or not seat.done_at or seat.last_move == str(Close()):
        return False
    return rating.rated_since is None or seat.done_at < rating.rated_since


def cards_left(player: User) -> int:
    """That can still set their strength."""
    if player.rating.rated_since or player.rating.duels:
        return 0
    return max(0, CARDS - Trial.objects.filter(player=player).count())


def note_the_card(seat: Seat) -> None:
    player = seat.player
    if (
        player
        and not player.is_bot
        and is_a_trial(seat, player.rating)
        and Trial.objects.filter(player=player).count() < CARDS
    ):
        Trial.objects.create(player=player, duel_id=seat.duel.pk)


def note_the_end(duel: Duel) -> None:
    """The strength is left to `catch_up`, so that no move waits for the solver. A void duel gives its places back."""
    if duel.rated:
        return
    trials = Trial.objects.filter(duel=duel.pk)
    if duel.status == Status.FINISHED:
        trials.update(is_due=True)
    else:
        trials.delete()


def count_visitors_cards(sign_up: SignUp) -> None:
    Trial.objects.filter(player=sign_up.visitor, duel__host=sign_up.player).update(player=sign_up.player)
    Trial.objects.filter(player=sign_up.player, duel__status=Status.FINISHED, is_entered=False).update(is_due=True)


def backlog() -> QuerySet[Trial]:
    return Trial.objects.filter(is_due=True)


def catch_up() -> None:
    for trial in _reviewed():
        _settle(trial)


@prepared
def _reviewed() -> QuerySet[Trial]:
    reviewed = Result.objects.filter(duel=OuterRef("duel"), player=OuterRef("player"), lost__isnull=False)
    return backlog().filter(Exists(reviewed)).order_by("pk")[:BATCH]


@retried_transaction
def _settle(trial: Trial) -> None:
    (player,) = lock(trial.player_id)
    duel = Duel.objects.select_for_update(no_key=True).get(pk=trial.duel_id)  # against an annulment
    rating = Rating.objects.select_for_update().get(pk=player.pk)  # against a rated result
    seat, cards = duel.seat_of(player.pk), Trial.objects.filter(player=player, is_entered=True).count()
    # An opponent who takes days can end this duel after the player's first rated one, which then stands.
    is_too_late = cards >= CARDS or player.rating_changes.filter(is_start=False).exists()
    is_barred = duel.annulled or player.is_visitor or player.deleted_at
    counts = bool(seat and is_a_trial(seat, rating)) and not (is_too_late or is_barred)
    if backlog().filter(pk=trial.pk, player=player).update(is_due=False, is_entered=counts) and counts:
        strength = round(_enter(duel, player.pk))
        lost = round(duel.results.get(player=player).lost or 0)
        notify(player.pk, notices.STARTING_STRENGTH, strength=strength, cards=cards + 1, most=CARDS, lost=lost)
        announce_tables(player.pk)


def follow_annulment(duel: Duel) -> None:
    trials = Trial.objects.filter(duel=duel.pk)
    for trial in trials.filter(is_entered=True):
        _enter(duel, trial.player_id)
    trials.filter(is_entered=False).update(is_due=True)


def _enter(duel: Duel, player_id: int) -> float:
    """The caller has locked the rating."""
    (opponent_id,) = set(duel.player_ids) - {player_id}
    standing = Trial.objects.filter(player=player_id, is_entered=True, duel__annulled=False).values("duel")
    results = Result.objects.filter(player=player_id, duel__in=standing)
    strength = strength_from([lost or 0 for lost in results.values_list("lost", flat=True)])
    return set_start(player_id, opponent_id, duel.pk, strength).mu_after
