"""Stores each duel's chances to win and good gambles the first time that they are needed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db import DatabaseError, transaction

from duels.kinds import kind_of
from duels.models import Duel, Seat, Side, StoredStory
from duels.reviews import solution
from duels.rules.record import Record
from duels.solver.review import Decision, Review, review
from duels.solver.winning.gambles import Gamble, allows_gambles, good_gamble
from duels.solver.winning.story import Story, tell


class ReviewedDuel(NamedTuple):
    reviews: Sequence[Review]  # the host's and the guest's
    story: Story


def review_duels(records: Mapping[str, Record]) -> dict[str, ReviewedDuel]:
    """Reviews finished duels, given by their ids. It does not check who may see them."""
    stored = StoredStory.objects.in_bulk(list(records))
    reviews = iter(review(solution.values(), *records.values()))
    reviewed = {}
    for duel_id, record in records.items():
        both = next(reviews), next(reviews)
        story = _from_row(stored[duel_id]) if duel_id in stored else tell_story(record, both)
        reviewed[duel_id] = ReviewedDuel(both, story)
    if new := [_to_row(duel_id, each.story) for duel_id, each in reviewed.items() if duel_id not in stored]:
        # The duel may just have been deleted, or the disk may be full. The story is then only not remembered.
        with suppress(DatabaseError), transaction.atomic():
            StoredStory.objects.bulk_create(new, ignore_conflicts=True)
    return reviewed


def tell_story(record: Record, reviews: Sequence[Review]) -> Story:
    return tell(solution.endgame(), reviews, allows_gambles(record.blind, record.solo))


def good_gamble_in(duel: Duel, side: Side, decision: Decision) -> Gamble | None:
    """Judges a move that is in no stored story: one that is tried again, or one in a practice duel that is running."""
    if decision.is_best or not allows_gambles(duel.blind, kind_of(duel).is_solo):
        return None
    return good_gamble(solution.endgame(), decision.card, decision.move, decision.best, Seat(duel, side).other.card)


def _to_row(duel_id: str, story: Story) -> StoredStory:
    gambles = [[[number, *gamble] for number, gamble in seat.items()] for seat in story.gambles]
    return StoredStory(duel_id=duel_id, chances=story.chances, gambles=gambles)


def _from_row(row: StoredStory) -> Story:
    return Story(row.chances, [{number: Gamble(*chances) for number, *chances in seat} for seat in row.gambles])
