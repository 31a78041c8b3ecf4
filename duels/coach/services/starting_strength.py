"""A newcomer's starting strength, from the points lost on their first cards.

Cards queue for the three places in the order in which they are finished. A card is entered in the rating ledger
once its duel is over and reviewed. If it turns out not to count, it leaves the queue, and the cards behind it move up.
"""

from collections.abc import Sequence
from statistics import fmean

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User, lock
from accounts.notices.inbox import notify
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


def loss_at(strength: float) -> float:
    """The points lost on a card that would give this starting strength."""
    return (_FLAWLESS - strength) / _PER_POINT_LOST


def starting_cards_of(player_id: int) -> QuerySet[Result]:
    """The results that set the player's starting strength."""
    counted = StartingCard.objects.filter(player=player_id, is_entered=True, duel__annulled=False).values("duel")
    return Result.objects.filter(player=player_id, duel__in=counted)


def is_a_starting_card(seat: Seat, rating: Rating) -> bool:
    """Whether it is a whole, unrated card from before the player's first rated table. `audit` asks this too.

    A card against a program never is, because the player's own program could play first and reveal all the dice.
    """
    if seat.other.player and seat.other.player.is_program:
        return False
    if seat.duel.rated or kind_of(seat.duel).is_practice or not seat.done_at or seat.last_move == str(Close()):
        return False
    return rating.rated_since is None or seat.done_at < rating.rated_since


def cards_left(player: User) -> int:
    """How many more cards can count toward the player's starting strength."""
    if player.rating.rated_since or player.rating.duels:
        return 0
    return max(0, CARDS - StartingCard.objects.filter(player=player).count())


def queue_card(seat: Seat, **signal: object) -> None:
    player = seat.player
    if (
        player
        and not player.is_bot
        and is_a_starting_card(seat, player.rating)
        and not kind_of(seat.duel).shares_dice
        and not kind_of(seat.duel).shares_device
        and StartingCard.objects.filter(player=player, is_entered=True).count() < CARDS
    ):
        StartingCard.objects.create(player=player, duel_id=seat.duel.pk)


def handle_duel_end(duel: Duel, **signal: object) -> None:
    """Leaves the duel's cards to the job, so that no move waits for the solver. If it is void, they are dropped."""
    if duel.rated:
        return
    cards = StartingCard.objects.filter(duel=duel.pk)
    if duel.status == Status.FINISHED:
        cards.update(is_due=True)
    else:
        for card in cards:
            _give_up_its_place(card)


@retried_transaction
def count_visitors_cards(hand_over: HandOver, **signal: object) -> None:
    """Moves a visitor's cards into the queue of the account that they logged in to, if it has places left."""
    (player,) = lock(hand_over.player.pk)
    brought = StartingCard.objects.filter(player=hand_over.visitor, duel__host=player)
    if cards_left(player):
        brought.update(player=player)
        _mark_as_due_again(player.pk)
    else:
        brought.delete()


def backlog() -> QuerySet[StartingCard]:
    return StartingCard.objects.filter(is_due=True)


def enter_due_cards() -> None:
    if not backlog().exists():  # This runs every second, and the query below takes far longer to build.
        return
    reviewed = Result.objects.filter(duel=OuterRef("duel"), player=OuterRef("player"), lost__isnull=False)
    for card in backlog().filter(Exists(reviewed)).order_by("pk")[:BATCH]:
        _process(card)


@retried_transaction
def _process(card: StartingCard) -> None:
    (player,) = lock(card.player_id)
    # These locks keep the duel from being annulled, and a rated result from being saved, in the meantime.
    duel = Duel.objects.select_for_update(no_key=True).get(pk=card.duel_id)
    rating = Rating.objects.select_for_update().get(pk=player.pk)
    if not backlog().filter(pk=card.pk, player=player).update(is_due=False):
        return  # Another process was first.
    seat, lost = duel.seat_of(player.pk), duel.results.get(player=player).lost or 0
    cards = StartingCard.objects.filter(player=player)
    has_a_place = cards.filter(Q(pk__lt=card.pk) | Q(is_entered=True)).count() < CARDS
    # A slow opponent can make this duel end after the player's first rated duel. The card then does not count.
    is_too_late = player.rating_changes.filter(is_start=False).exists()
    is_barred = duel.annulled or player.is_visitor or player.deleted_at
    would_count = has_a_place and seat and is_a_starting_card(seat, rating) and not (is_too_late or is_barred)
    if lost >= TOO_MANY_LOST or kind_of(duel).shares_dice:  # Older versions put daily cards in the queue.
        _give_up_its_place(card)
    elif would_count:
        cards.filter(pk=card.pk).update(is_entered=True)
        strength, count = round(_enter(duel, player.pk)), cards.filter(is_entered=True).count()
        lost = min(round(lost), TOO_MANY_LOST - 1)  # 149.6 must not read as a loss that does not count.
        notify(player.pk, notices.STARTING_STRENGTH, strength=strength, cards=count, most=CARDS, lost=lost)
        announce_tables(player.pk)


def _give_up_its_place(card: StartingCard) -> None:
    StartingCard.objects.filter(pk=card.pk).delete()
    _mark_as_due_again(card.player_id)


def _mark_as_due_again(player_id: int) -> None:
    """Has the job check the player's finished cards that were not entered, because a place may have become free."""
    StartingCard.objects.filter(player=player_id, duel__status=Status.FINISHED, is_entered=False).update(is_due=True)


def follow_annulment(duel: Duel, **signal: object) -> None:
    cards = StartingCard.objects.filter(duel=duel.pk)
    for card in cards.filter(is_entered=True):
        _enter(duel, card.player_id)
    cards.filter(is_entered=False).update(is_due=True)


def _enter(duel: Duel, player_id: int) -> float:
    """Sets the starting strength from the cards that count, and returns the new rating. The caller has locked it."""
    (opponent_id,) = set(duel.player_ids) - {player_id}
    strength = strength_from([lost or 0 for lost in starting_cards_of(player_id).values_list("lost", flat=True)])
    return set_start(player_id, opponent_id, duel.pk, strength).mu_after
