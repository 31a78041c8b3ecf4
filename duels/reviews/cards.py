"""Each result's points lost and luck, filled in by a job so that no move waits for the solver."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from duels.kinds import DiceAccess
from duels.models import Duel, Outcome, Result
from duels.reviews import solution
from duels.rules.record import Record
from duels.selectors.duels import with_players
from duels.selectors.viewing import dice_access_of, record_of
from duels.signals import cards_reviewed
from duels.solver.review import Review, review, review_all

logger = logging.getLogger(__name__)

BATCH = 40
_FIGURES = ("lost", "luck", "gamble_luck", "gamble_squares")

DAMAGED_PUT_OFF_FOR = timedelta(hours=1)  # so that such duels cannot fill every batch


class ReviewedCard(NamedTuple):
    duel: Duel
    result: Result
    review: Review


def backlog() -> QuerySet[Result]:
    return Result.objects.filter(lost=None).exclude(outcome=Outcome.VOID)


def reviews_of(duel: Duel, viewer_id: int | None = None) -> list[Review] | None:
    """The host's and the guest's. Only for a viewer who may see both finished cards, so no hint can come from here."""
    record = record_of(duel) if dice_access_of(duel, viewer_id) >= DiceAccess.CARDS else None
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
    return dict(zip(_FIGURES, (card.lost, card.luck, sum(gambles), squares), strict=True))


def review_backlog() -> None:
    """One batch, here and now."""
    review_results(waiting(timezone.now()))


def not_put_off(now: datetime) -> QuerySet[Result]:
    return backlog().filter(Q(review_put_off_until=None) | Q(review_put_off_until__lte=now)).order_by("pk")


def waiting(now: datetime) -> list[int]:
    return list(not_put_off(now).values_list("pk", flat=True)[:BATCH])


def review_results(result_ids: Sequence[int]) -> None:
    """Should two processes review one result, only the first to save it goes on with it."""
    due = list(backlog().filter(pk__in=result_ids).order_by("pk")) if result_ids else []
    duels = with_players().filter(pk__in={result.duel_id for result in due}) if due else []
    records = {duel: record for duel in duels if (record := _sound_record(duel))}
    if not records:
        return
    seats = [(duel, player_id) for duel in records for player_id in duel.player_ids]
    reviews = zip(seats, review_all(solution.values(), list(records.values())), strict=True)
    results = {(result.duel_id, result.player_id): result for result in due}
    cards = [
        ReviewedCard(duel, result, card)
        for (duel, player_id), card in reviews
        if (result := results.get((duel.pk, player_id))) and _save(result, card)
    ]
    cards_reviewed.send(Duel, cards=cards)


def _save(result: Result, card: Review) -> bool:
    unreviewed = Result.objects.filter(pk=result.pk, lost=None)
    return bool(unreviewed.update(**figures(card), review_put_off_until=None))


def _sound_record(duel: Duel) -> Record | None:
    with suppress(ValueError):
        if record := record_of(duel):
            return record
    duel.results.update(review_put_off_until=timezone.now() + DAMAGED_PUT_OFF_FOR)
    logger.error("Duel %s cannot be reviewed; `manage.py audit` says why", duel.pk)
    return None
