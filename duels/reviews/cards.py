"""Each result's points lost and luck, filled in by a job so that no move waits for the solver."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from config.db.transactions import retried_transaction
from duels.kinds import DiceAccess
from duels.models import Duel, Outcome, Result
from duels.ratings import ledger, rankings
from duels.reviews import solution
from duels.reviews.stories import ReviewedDuel, review_duels
from duels.rules.record import Record
from duels.selectors.duels import with_players
from duels.selectors.viewing import dice_access_of, record_of
from duels.signals import cards_reviewed, review_ready
from duels.solver.review import Review, review
from duels.solver.winning.story import Gambles

logger = logging.getLogger(__name__)

BATCH = 40
RETRY_DAMAGED_AFTER = timedelta(hours=1)  # so that damaged duels cannot fill every batch


class ReviewedCard(NamedTuple):
    duel: Duel
    result: Result
    review: Review
    gambles: Gambles


def backlog() -> QuerySet[Result]:
    return Result.objects.filter(lost=None).exclude(outcome=Outcome.VOID)


def review_for(duel: Duel, viewer_id: int | None) -> ReviewedDuel | None:
    """Both reviews and the duel's story, or None unless the viewer may see both finished cards."""
    record = record_of(duel) if dice_access_of(duel, viewer_id) >= DiceAccess.CARDS else None
    return review_duels({duel.pk: record})[duel.pk] if record else None


def card_for(duel: Duel, result: Result) -> ReviewedCard | None:
    """The reviewed card behind a result, or None while its own player may not see the review."""
    if (reviewed := review_for(duel, result.player_id)) is None:
        return None
    seat = duel.player_ids.index(result.player_id)
    return ReviewedCard(duel, result, reviewed.reviews[seat], reviewed.story.gambles[seat])


def review_of_card(duel: Duel, player_id: int) -> Review:
    """The review of one card of a finished duel. It does not check who may see it."""
    record = record_of(duel)
    if record is None:
        raise ValueError("The duel is not finished.")
    return review(solution.values(), replace(record, seats=(record.seats[duel.player_ids.index(player_id)],)))[0]


def figures(card: Review) -> dict[str, float]:
    """The columns of a `Result` that come from its review."""
    after_mistakes = [decision.luck for decision in card.decisions if not decision.is_best]
    close_calls = [decision for decision in card.decisions if decision.is_close_call]
    return {
        "lost": card.lost,
        "luck": card.luck,
        "gamble_luck": sum(after_mistakes),
        "gamble_squares": sum(luck**2 for luck in after_mistakes),
        "close_calls": len(close_calls),
        "close_calls_found": sum(decision.is_best for decision in close_calls),
    }


def review_backlog() -> None:
    """Review one batch in this process, without waiting for the job."""
    review_results(next_batch(timezone.now()))


def ready_for_review(now: datetime) -> QuerySet[Result]:
    """The unreviewed results, except those that a process has claimed or has found damaged."""
    return backlog().filter(Q(review_put_off_until=None) | Q(review_put_off_until__lte=now)).order_by("pk")


def next_batch(now: datetime) -> list[int]:
    return list(ready_for_review(now).values_list("pk", flat=True)[:BATCH])


def review_results(result_ids: Sequence[int]) -> None:
    """Review and save these results. If two processes review the same one, only the first to save it reports it."""
    results = {(result.duel_id, result.player_id): result for result in backlog().filter(pk__in=result_ids)}
    duels = with_players().filter(pk__in={duel_id for duel_id, _ in results})
    records = {duel.pk: record for duel in duels if (record := _readable_record(duel))}
    if not records:
        return
    reviewed, cards = review_duels(records), []
    for duel in (each for each in duels if each.pk in reviewed):
        reviews, story = reviewed[duel.pk]
        for player_id, card, gambles in zip(duel.player_ids, reviews, story.gambles, strict=True):
            result = results.get((duel.pk, player_id))
            if result and _save(result, card):
                cards.append(ReviewedCard(duel, result, card, gambles))
    cards_reviewed.send(Duel, cards=cards)
    for each in cards:
        review_ready.send(Duel, card=each)


@retried_transaction
def _save(result: Result, card: Review) -> bool:
    is_rated = result.change is not None
    if is_rated:
        ledger.lock_ratings([result.player_id])  # An annulment also locks the rating before the result.
    is_first = Result.objects.filter(pk=result.pk, lost=None).update(**figures(card), review_put_off_until=None)
    if is_first and is_rated:
        rankings.recount_accuracy(result.player_id)
    return bool(is_first)


def _readable_record(duel: Duel) -> Record | None:
    """The duel's record. If the duel is damaged, this logs it, postpones its review and returns None."""
    with suppress(ValueError):
        if record := record_of(duel):
            return record
    duel.results.update(review_put_off_until=timezone.now() + RETRY_DAMAGED_AFTER)
    logger.error("Duel %s cannot be reviewed; `manage.py audit` says why", duel.pk)
    return None
