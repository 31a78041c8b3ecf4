"""Studying a finished card stores its points lost by habit, and saves its worst mistakes as training positions.

A new card is studied together with its review. A job studies any that are left over.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.core.cache import cache
from django.db.models import Case, Q, QuerySet, When

from accounts.models import User, lock
from config.db.transactions import retried_transaction
from config.server.background import background
from duels.coach.analysis.comparison import LEAST_LOST, Comparison
from duels.coach.analysis.habits import Habit, habit_of
from duels.coach.models import Puzzle, Study, position_of
from duels.kinds import DiceAccess, all_kinds, kind_of
from duels.models import Duel, Outcome, Result
from duels.reviews import solution
from duels.reviews.cards import ReviewedCard, card_for
from duels.rules.moves import Close
from duels.selectors.duels import skip_if_damaged, with_players
from duels.selectors.viewing import dice_access_of
from duels.solver.prospects import Prospects

COSTLIEST = 3  # This many of a card's costliest mistakes are saved, as well as the costliest of each habit.
MOST_POSITIONS = 1000  # the most training positions that are stored for one player
BATCH = 20
_ON_DEMAND = 5
_SECONDS_BETWEEN_PASSES = 600
_CURSOR = "studied_down_to"


def backlog() -> QuerySet[Result]:
    people = Result.objects.filter(player__is_bot=False, player__is_visitor=False, player__deleted_at=None)
    not_practice = [kind.name for kind in all_kinds().values() if not kind.is_practice]
    waiting = Q(study=None) | Q(study__is_outdated=True)
    return people.filter(waiting, duel__kind__in=not_practice).exclude(outcome=Outcome.VOID)


def study_reviewed(card: ReviewedCard, **signal: object) -> None:
    seat = card.duel.seat_of(card.result.player_id)
    has_an_account = seat and seat.player and not (seat.player.is_bot or seat.player.is_visitor)
    if has_an_account and not kind_of(card.duel).is_practice and _may_see_review(card.duel, card.result):
        _study(card)


def _may_see_review(duel: Duel, result: Result) -> bool:
    """Training shows the best moves, so a card stays in the backlog while its review is sealed for its player."""
    return dice_access_of(duel, result.player_id) >= DiceAccess.CARDS


def study_backlog() -> None:
    """A job that studies one batch, going from the latest result to the oldest. After a full pass it pauses."""
    below = cache.get(_CURSOR)
    if below == 0 or not cache.add("studying", True, timeout=30):
        return
    try:
        waiting = backlog().exclude(lost=None).order_by("-pk")
        batch = list((waiting.filter(pk__lt=below) if below else waiting)[:BATCH])
        if batch:
            background.call(study, batch)
        cache.set(_CURSOR, batch[-1].pk if len(batch) == BATCH else 0, _SECONDS_BETWEEN_PASSES)
    finally:
        cache.delete("studying")


def study_latest(player: User) -> None:
    """Studies the player's latest cards at once, because they may open a page before the job has reached them."""
    latest = player.results.order_by("-ended_at").values("pk")[:_ON_DEMAND]
    study(backlog().filter(pk__in=latest))


def study(results: Iterable[Result]) -> None:
    for result in results:
        with skip_if_damaged(result.duel_id):
            duel = with_players().get(pk=result.duel_id)
            if card := card_for(duel, result):
                _study(card)


def _study(card: ReviewedCard) -> None:
    _duel, result, review, gambles = card
    habits: dict[int, Habit] = {}  # by the number of the move
    lost: defaultdict[Habit, float] = defaultdict(float)
    puzzles: list[Puzzle] = []
    table = solution.values()
    prospects: dict[int, Prospects] = {}  # by round. Using `moves.compare` instead would take a quarter longer.
    is_full = not isinstance(review.decisions[-1].move, Close)
    for mistake in sorted(review.decisions, key=lambda decision: -decision.lost):
        if mistake.is_best or mistake.number in gambles:
            continue
        if isinstance(mistake.move, Close) or isinstance(mistake.best, Close):
            continue
        if mistake.round not in prospects:
            prospects[mistake.round] = Prospects(table, mistake.card)
        comparison = Comparison(prospects[mistake.round], mistake.card, mistake.move, mistake.best)
        habit = habits[mistake.number] = habit_of(comparison)
        if comparison.lost >= LEAST_LOST and (len(puzzles) < COSTLIEST or habit not in lost):
            puzzles.append(
                puzzle_of(comparison, result.player_id, result.ended_at, result=result, number=mistake.number)
            )
        lost[habit] += mistake.lost
    by_habit = {habit.value: round(points, 2) for habit, points in lost.items()} if is_full else None
    gambled = sum(each.lost for each in review.decisions if each.number in gambles)
    found = Study(result=result, player_id=result.player_id, ended_at=result.ended_at, lost=by_habit, gambled=gambled)
    _save(found, puzzles, habits)


def puzzle_of(comparison: Comparison, player_id: int, made_at: datetime, **source: object) -> Puzzle:
    return Puzzle(
        player_id=player_id,
        position=position_of(comparison.card),
        move=str(comparison.played.move),
        lost=comparison.lost,
        habit=habit_of(comparison),
        made_at=made_at,
        is_clear=comparison.is_worth_drilling,
        due_at=made_at if comparison.is_worth_drilling else None,
        **source,
    )


@retried_transaction
def _save(study: Study, puzzles: list[Puzzle], habits: dict[int, Habit]) -> None:
    (player,) = lock(study.player_id)
    if player.deleted_at:
        return
    is_outdated = Study.objects.filter(pk=study.pk).values_list("is_outdated", flat=True).first()
    if is_outdated is None:
        study.save(force_insert=True)
        save_puzzles(player, puzzles)
    elif is_outdated:
        study.save(force_update=True)
        _sort_again(study, habits)


def _sort_again(study: Study, habits: dict[int, Habit]) -> None:
    """Keeps a card's positions and the player's progress with them, but takes good gambles out of the training."""
    puzzles = Puzzle.objects.filter(result=study.pk)
    for number in puzzles.values_list("number", flat=True):
        changes = {"habit": habits[number]} if number in habits else {"habit": "", "is_clear": False, "due_at": None}
        puzzles.filter(number=number).update(**changes)


def save_puzzles(player: User, puzzles: list[Puzzle]) -> None:
    """Saves new positions, and deletes older ones to make room. The caller has locked the player."""
    if not puzzles:
        return
    kept = Puzzle.objects.filter(player=player)
    if (excess := kept.count() + len(puzzles) - MOST_POSITIONS) > 0:
        # A bot's positions that the player has learnt are deleted first.
        # Positions that the page has promised to bring back are deleted last.
        worth = Case(When(result=None, due_at=None, then=0), When(tries__gt=0, due_at__isnull=False, then=2), default=1)
        kept.filter(pk__in=kept.order_by(worth, "made_at", "pk").values("pk")[:excess]).delete()
    Puzzle.objects.bulk_create(puzzles)
