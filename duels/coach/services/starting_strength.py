"""A newcomer's starting strength, from the points lost on their first cards.

Cards queue for the three places in the order in which they are finished. A card is entered once its duel is over and
has been reviewed. If it turns out not to count, it leaves the queue, and the cards behind it move up.
"""

from collections.abc import Sequence
from statistics import fmean

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from accounts.notices.inbox import notify
from accounts.players.locks import lock
from accounts.players.visitors import HandOver
from config.db.transactions import retried_transaction
from duels.coach import notices
from duels.coach.models import StartingCard
from duels.kinds import kind_of
from duels.models import NEW_MU, Duel, Rating, Result, Seat, Status
from duels.ratings.ledger import set_start
from duels.rules.moves import Close
from duels.services.changes import announce_tables

CARDS = 3
WEAKEST, STRONGEST = 1200, 1900
_FLAWLESS, _PER_POINT_LOST = 1950, 10
TOO_MANY_LOST = 150  # Such a card was not played in earnest, and would be a quick way to a beginner's strength.
BATCH = 50


def strength_from(losses: Sequence[float]) -> float:
    return min(STRONGEST, max(WEAKEST, _FLAWLESS - _PER_POINT_LOST * fmean(losses))) if losses else NEW_MU


def is_a_starting_card(seat: Seat, rating: Rating) -> bool:
    """Whether it is a whole, unrated card from before the player's first rated table. `audit` asks this too."""
    if seat.duel.rated or kind_of(seat.duel).is_practice or not seat.done_at or seat.last_move == str(Close()):
        return False
    return rating.rated_since is None or seat.done_at < rating.rated_since


def cards_left(player: User) -> int:
    """That can still set their strength."""
    if player.rating.rated_since or player.rating.duels:
        return 0
    return max(0, CARDS - StartingCard.objects.filter(player=player).count())


def note_the_card(seat: Seat) -> None:
    player = seat.player
    if (
        player
        and not player.is_bot
        and is_a_starting_card(seat, player.rating)
        and not kind_of(seat.duel).shares_dice
        and StartingCard.objects.filter(player=player, is_entered=True).count() < CARDS
    ):
        StartingCard.objects.create(player=player, duel_id=seat.duel.pk)


def note_the_end(duel: Duel) -> None:
    """The strength is left to a job, so that no move waits for the solver. A void duel gives its places back."""
    if duel.rated:
        return
    starting_cards = StartingCard.objects.filter(duel=duel.pk)
    if duel.status == Status.FINISHED:
        starting_cards.update(is_due=True)
    else:
        for starting_card in starting_cards:
            _give_up_its_place(starting_card)


@retried_transaction
def count_visitors_cards(duels: HandOver) -> None:
    """They queue for the places that the account has left, if it has any."""
    (player,) = lock(duels.player.pk)
    brought = StartingCard.objects.filter(player=duels.visitor, duel__host=player)
    if cards_left(player):
        brought.update(player=player)
        _look_again(player.pk)
    else:
        brought.delete()


def backlog() -> QuerySet[StartingCard]:
    return StartingCard.objects.filter(is_due=True)


def enter_due_cards() -> None:
    if not backlog().exists():  # This runs every second, and the query below takes far longer to build.
        return
    reviewed = Result.objects.filter(duel=OuterRef("duel"), player=OuterRef("player"), lost__isnull=False)
    for starting_card in backlog().filter(Exists(reviewed)).order_by("pk")[:BATCH]:
        _settle(starting_card)


@retried_transaction
def _settle(starting_card: StartingCard) -> None:
    (player,) = lock(starting_card.player_id)
    duel = Duel.objects.select_for_update(no_key=True).get(pk=starting_card.duel_id)  # against an annulment
    rating = Rating.objects.select_for_update().get(pk=player.pk)  # against a rated result
    if not backlog().filter(pk=starting_card.pk, player=player).update(is_due=False):
        return  # Another process was first.
    seat, lost = duel.seat_of(player.pk), duel.results.get(player=player).lost or 0
    starting_cards = StartingCard.objects.filter(player=player)
    has_a_place = starting_cards.filter(Q(pk__lt=starting_card.pk) | Q(is_entered=True)).count() < CARDS
    # An opponent who takes days can end this duel after the player's first rated one, which then stands.
    is_too_late = player.rating_changes.filter(is_start=False).exists()
    is_barred = duel.annulled or player.is_visitor or player.deleted_at
    would_count = has_a_place and seat and is_a_starting_card(seat, rating) and not (is_too_late or is_barred)
    if kind_of(duel).shares_dice:  # An earlier release queued daily cards too.
        _give_up_its_place(starting_card)
    elif lost >= TOO_MANY_LOST:
        _give_up_its_place(starting_card)
        if would_count:
            notify(player.pk, notices.CARD_NOT_COUNTED, lost=round(lost), limit=TOO_MANY_LOST)
            announce_tables(player.pk)
    elif would_count:
        starting_cards.filter(pk=starting_card.pk).update(is_entered=True)
        strength, cards = round(_enter(duel, player.pk)), starting_cards.filter(is_entered=True).count()
        lost = min(round(lost), TOO_MANY_LOST - 1)  # 149.6 must not read as a loss that does not count.
        notify(player.pk, notices.STARTING_STRENGTH, strength=strength, cards=cards, most=CARDS, lost=lost)
        announce_tables(player.pk)


def _give_up_its_place(starting_card: StartingCard) -> None:
    StartingCard.objects.filter(pk=starting_card.pk).delete()
    _look_again(starting_card.player_id)


def _look_again(player_id: int) -> None:
    """At the player's cards that have not been entered, although their duels are over."""
    StartingCard.objects.filter(player=player_id, duel__status=Status.FINISHED, is_entered=False).update(is_due=True)


def follow_annulment(duel: Duel) -> None:
    starting_cards = StartingCard.objects.filter(duel=duel.pk)
    for starting_card in starting_cards.filter(is_entered=True):
        _enter(duel, starting_card.player_id)
    starting_cards.filter(is_entered=False).update(is_due=True)


def _enter(duel: Duel, player_id: int) -> float:
    """The caller has locked the rating."""
    (opponent_id,) = set(duel.player_ids) - {player_id}
    standing = StartingCard.objects.filter(player=player_id, is_entered=True, duel__annulled=False).values("duel")
    results = Result.objects.filter(player=player_id, duel__in=standing)
    strength = strength_from([lost or 0 for lost in results.values_list("lost", flat=True)])
    return set_start(player_id, opponent_id, duel.pk, strength).mu_after
