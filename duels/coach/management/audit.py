"""Recomputes every starting strength from the moves. No finding quotes a seed or a move."""

from collections.abc import Iterator
from math import isclose

from config.operations import Progress
from duels.coach.models import StartingCard
from duels.coach.services import starting_strength
from duels.models import NEW_MU, NEW_SIGMA, Duel, Rating, RatingChange
from duels.ratings.ledger import START_SIGMA
from duels.reviews.cards import review_of_card
from duels.selectors.duels import played_by, with_players

_TOLERANCE = 0.05  # in points of strength, to allow for rounding in the solver's table


def findings(on_progress: Progress) -> Iterator[str]:
    with_entries = RatingChange.objects.filter(is_start=True).values_list("player", flat=True)
    with_starting_cards = StartingCard.objects.filter(is_entered=True).values_list("player", flat=True)
    for player_id in sorted({*with_entries, *with_starting_cards}):
        try:
            yield from (f"player {player_id}: {fault}" for fault in _check_player(player_id))
        except (ValueError, RecursionError):
            yield f"player {player_id}: the starting strength comes from a damaged duel"


def _check_player(player_id: int) -> Iterator[str]:
    ledger = list(RatingChange.objects.filter(player=player_id).order_by("pk"))
    entered = StartingCard.objects.filter(player=player_id, is_entered=True).values("duel")
    duels = with_players().filter(pk__in=entered).in_bulk()
    if duels.keys() != {entry.duel_id for entry in ledger if entry.is_start}:
        yield "the ledger's starting strengths are not those of the cards that count"
        return
    if len(duels) > starting_strength.CARDS:
        yield f"the starting strength comes from {len(duels)} cards"
    yield from (
        f"duel {duel.pk} cannot set a starting strength" for duel in duels.values() if not _may_count(duel, player_id)
    )
    lost = {duel.pk: review_of_card(duel, player_id).lost for duel in duels.values()}
    counted: set[str] = set()  # A duel's first entry counts its card, its second takes it back, and so on.
    strength, has_results = NEW_MU, False
    for entry in ledger:
        if not entry.is_start:
            has_results = True
            continue
        counted ^= {entry.duel_id}
        before, strength = strength, starting_strength.strength_from([lost[duel_id] for duel_id in counted])
        is_sigma_right = has_results or isclose(entry.sigma_after, START_SIGMA if counted else NEW_SIGMA)
        if has_results and entry.entry == 0:
            yield f"ledger entry {entry.pk} sets a starting strength after a rated duel"
        if not (is_sigma_right and isclose(entry.mu_after - entry.mu_before, strength - before, abs_tol=_TOLERANCE)):
            yield f"ledger entry {entry.pk} is not the starting strength that the cards give"
    if counted != {duel.pk for duel in duels.values() if not duel.annulled}:
        yield "the starting strength does not follow which of its duels are annulled"


def _may_count(duel: Duel, player_id: int) -> bool:
    """Daily cards and cards that lost 150 points pass, because stored strengths that came from them stay valid."""
    seat = duel.seat_of(player_id)
    if not (seat and starting_strength.is_a_starting_card(seat, Rating.objects.get(pk=player_id))):
        return False
    return not Duel.objects.filter(played_by([player_id]), rated=True, paired_at__lt=seat.done_at).exists()
