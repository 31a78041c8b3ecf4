"""Each result's points lost and luck, filled in by a chore so that no move waits for the solver."""

import logging

from django.db import transaction
from django.db.models import QuerySet

from duels import value_table
from duels.models import Duel, Outcome, Result
from duels.selectors import with_players
from duels.services.suspicions import look_over
from duels.sight import record_of
from duels.solver.review import Review, review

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
    duel_ids = set(backlog().exclude(duel__in=_damaged).order_by("pk").values_list("duel", flat=True)[:BATCH])
    for duel in with_players().filter(pk__in=duel_ids):
        try:
            reviews = reviews_of(duel) or []
        except ValueError:
            _damaged.add(duel.pk)
            logger.error("Duel %s cannot be reviewed; `manage.py audit` says why", duel.pk)
            continue
        with transaction.atomic():
            for seat, card in zip(duel.seats, reviews, strict=False):
                Result.objects.filter(duel=duel, player=seat.player_id).update(**figures(card))
        if duel.rated:
            look_over(*duel.player_ids)
