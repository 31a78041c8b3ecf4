"""Each result's points lost and luck, filled in by a chore so that no move waits for the solver."""

import logging
from contextlib import suppress

from django.db.models import QuerySet

from duels import value_table
from duels.models import Duel, Outcome, Result
from duels.rules.record import Record
from duels.selectors import with_players
from duels.services.suspicions import look_over
from duels.sight import record_of
from duels.solver.review import Review, review, review_all

logger = logging.getLogger(__name__)

BATCH = 40

_damaged: set[str] = set()  # passed over until the next start, so that they cannot fill every batch


def backlog() -> QuerySet[Result]:
    return Result.objects.filter(lost=None).exclude(outcome=Outcome.VOID)


def reviews_of(duel: Duel) -> list[Review] | None:
    """The host's and the guest's. An unfinished duel has no record, so no hint can come from here."""
    record = record_of(duel)
    return review(value_table.table(), record) if record else None


def figures(card: Review) -> dict[str, float]:
    """What a result keeps of its review."""
    gambles = [decision.luck for decision in card.decisions if not decision.is_best]
    squares = sum(luck**2 for luck in gambles)
    return {"lost": card.lost, "luck": card.luck, "gamble_luck": sum(gambles), "gamble_squares": squares}


def review_backlog() -> None:
    due = list(backlog().exclude(duel__in=_damaged).order_by("pk")[:BATCH])
    duels = with_players().filter(pk__in={result.duel_id for result in due}) if due else []
    records = {duel: record for duel in duels if (record := _sound_record(duel))}
    if not records:
        return
    seats = [(duel.pk, player_id) for duel in records for player_id in duel.player_ids]
    reviews = dict(zip(seats, review_all(value_table.table(), list(records.values())), strict=True))
    for result in due:
        if card := reviews.get((result.duel_id, result.player_id)):
            Result.objects.filter(pk=result.pk).update(**figures(card))
    for duel in records:
        if duel.rated:
            look_over(*duel.player_ids)


def _sound_record(duel: Duel) -> Record | None:
    with suppress(ValueError):
        if record := record_of(duel):
            return record
    _damaged.add(duel.pk)
    logger.error("Duel %s cannot be reviewed; `manage.py audit` says why", duel.pk)
    return None
