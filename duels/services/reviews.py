"""Each result's points lost and luck, filled in by a chore so that no move waits for the solver."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils import timezone

from accounts.features import Hook
from duels import solution
from duels.kinds import Insight
from duels.models import Duel, Outcome, Result
from duels.rules.record import Record
from duels.selectors import with_players
from duels.services.suspicions import look_over
from duels.sight import insight_of, record_of
from duels.solver.review import Review, review, review_all

logger = logging.getLogger(__name__)

BATCH = 40

DAMAGED_PUT_OFF_FOR = timedelta(hours=1)  # so that such duels cannot fill every batch


class ReviewedCard(NamedTuple):
    duel: Duel
    result: Result
    review: Review


card_reviewed = Hook[ReviewedCard]()  # in the background, and not again if a process dies half-way


def backlog() -> QuerySet[Result]:
    return Result.objects.filter(lost=None).exclude(outcome=Outcome.VOID)


def reviews_of(duel: Duel, viewer_id: int | None = None) -> list[Review] | None:
    """The host's and the guest's. Only for a viewer who may see both finished cards, so no hint can come from here."""
    record = record_of(duel) if insight_of(duel, viewer_id) >= Insight.CARDS else None
    return review(solution.values(), record) if record else None


def review_of_card(duel: Duel, player_id: int) -> Review:
    """Of a finished duel, for the site's own use."""
    record = record_of(duel)
    if record is None:
        raise ValueError("The duel is not finished.")
    return review(solution.values(), replace(record, seats=(record.seats[duel.player_ids.index(player_id)],)))[0]


def figures(card: Review) -> dict[str, float]:
    """What a result keeps of its review."""
    gambles = [decision.luck for decision in card.decisions if not decision.is_best]
    squares = sum(luck**2 for luck in gambles)
    return {"lost": card.lost, "luck": card.luck, "gamble_luck": sum(gambles), "gamble_squares": squares}


def review_unless_another_process_does() -> None:
    if cache.add("reviewing", True, timeout=30):
        try:
            review_backlog()
        finally:
            cache.delete("reviewing")


def review_backlog() -> None:
    due = list(backlog().exclude(review_put_off_until__gt=timezone.now()).order_by("pk")[:BATCH])
    duels = with_players().filter(pk__in={result.duel_id for result in due}) if due else []
    records = {duel: record for duel in duels if (record := _sound_record(duel))}
    if not records:
        return
    seats = [(duel.pk, player_id) for duel in records for player_id in duel.player_ids]
    reviews = dict(zip(seats, review_all(solution.values(), list(records.values())), strict=True))
    for result in due:
        if card := reviews.get((result.duel_id, result.player_id)):
            Result.objects.filter(pk=result.pk).update(**figures(card))
    for duel in records:
        if duel.rated:
            look_over(*duel.player_ids)
    by_id = {duel.pk: duel for duel in records}
    for result in due:
        if card := reviews.get((result.duel_id, result.player_id)):
            card_reviewed(ReviewedCard(by_id[result.duel_id], result, card))


def _sound_record(duel: Duel) -> Record | None:
    with suppress(ValueError):
        if record := record_of(duel):
            return record
    duel.results.update(review_put_off_until=timezone.now() + DAMAGED_PUT_OFF_FOR)
    logger.error("Duel %s cannot be reviewed; `manage.py audit` says why", duel.pk)
    return None
