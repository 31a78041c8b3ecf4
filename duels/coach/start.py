"""A newcomer's starting strength, from the points lost on their first cards."""

from collections.abc import Sequence
from statistics import fmean

from django.db.models import QuerySet

from accounts.locks import lock
from accounts.models import NEW_MU, Rating, User
from accounts.notices import notify
from accounts.ratings import set_start
from accounts.transactions import retried_transaction
from accounts.visitors import SignUp
from duels.coach import notices
from duels.coach.models import Trial
from duels.kinds import kind_of
from duels.models import Duel, Result, Seat, Status
from duels.services.changes import announce_tables

CARDS = 3
WEAKEST, STRONGEST = 1200, 1900
_FLAWLESS, _PER_POINT_LOST = 1950, 10
BATCH = 50


def strength_from(losses: Sequence[float]) -> float:
    return min(STRONGEST, max(WEAKEST, _FLAWLESS - _PER_POINT_LOST * fmean(losses))) if losses else NEW_MU


def is_a_trial(seat: Seat, rating: Rating) -> bool:
    """Whether it would count, as one of the player's first three."""
    duel = seat.duel
    if duel.status != Status.FINISHED or duel.rated or kind_of(duel).is_practice or not seat.done_at:
        return False
    return not (seat.card.closed or (rating.rated_since and rating.rated_since <= seat.done_at))


def cards_left(player: User) -> int:
    """That can still set their strength."""
    if player.rating.rated_since or player.rating.duels:
        return 0
    return max(0, CARDS - trials_of(player.pk).count())


def trials_of(player_id: int) -> QuerySet[Trial]:
    return Trial.objects.filter(result__player=player_id)


def note_the_end(duel: Duel) -> None:
    """The strength is left to `catch_up`, so that no move waits for the solver."""
    for seat in duel.seats:
        player = seat.player
        if player and not player.is_bot and is_a_trial(seat, player.rating) and trials_of(player.pk).count() < CARDS:
            Trial.objects.create(result=Result.objects.get(duel=duel, player=player), is_due=not player.is_visitor)


def count_visitors_cards(sign_up: SignUp) -> None:
    trials_of(sign_up.player.pk).filter(is_entered=False).update(is_due=True)


def backlog() -> QuerySet[Trial]:
    return Trial.objects.filter(is_due=True)


def catch_up() -> None:
    for trial in backlog().exclude(result__lost=None).select_related("result__duel").order_by("pk")[:BATCH]:
        _settle(trial.result)


@retried_transaction
def _settle(result: Result) -> None:
    (player,) = lock(result.player_id)
    duel = Duel.objects.select_for_update(no_key=True).get(pk=result.duel_id)  # against an annulment
    rating = Rating.objects.select_for_update().get(pk=player.pk)  # against a rated result
    seat, cards = duel.seat_of(player.pk), trials_of(player.pk).filter(is_entered=True).count()
    # An opponent who takes days can end this duel after the player's first rated one, which then stands.
    is_too_late = cards >= CARDS or player.rating_changes.filter(is_start=False).exists()
    counts = bool(seat and is_a_trial(seat, rating)) and not (is_too_late or duel.annulled or player.deleted_at)
    if backlog().filter(pk=result.pk).update(is_due=False, is_entered=counts) and counts:
        strength = round(_enter(result))
        notify(player.pk, notices.STARTING_STRENGTH, strength=strength, cards=cards + 1, most=CARDS)
        announce_tables(player.pk)


def follow_annulment(duel: Duel) -> None:
    entered = Trial.objects.filter(result__duel=duel, is_entered=True).select_related("result")
    for trial in entered.order_by("result__player"):
        _enter(trial.result)


def _enter(result: Result) -> float:
    assert result.opponent_id
    list(Rating.objects.select_for_update().filter(pk=result.player_id))  # before reading which cards stand
    standing = trials_of(result.player_id).filter(is_entered=True, result__duel__annulled=False)
    strength = strength_from([lost or 0 for lost in standing.values_list("result__lost", flat=True)])
    return set_start(result.player_id, result.opponent_id, result.duel_id, strength).mu_after
