"""The one place where a duel gets its result and its players are rated, whatever ended it."""

from accounts.notices.inbox import notify
from duels import notices
from duels.kinds import kind_of
from duels.models import Duel, Outcome, RatingChange, Result, Seat, Status
from duels.ratings import rankings
from duels.ratings.ledger import rate_duel
from duels.ratings.statistics import add_to_tally
from duels.rules.scoring import Box

ABANDONED_BEFORE_ROUND = 7  # A card that is closed before it reaches this round counts as abandoned.


def save_results(duel: Duel) -> None:
    """Rate the players, write their results and notify them. It runs inside the transaction that ends the duel."""
    if duel.status == Status.GONE:
        return
    seats = {seat.player_id: seat for seat in duel.seats if seat.player_id}
    changes = {}
    if duel.status == Status.FINISHED and duel.rated:
        walkover_winners = [player_id for player_id, seat in seats.items() if _is_walkover(seat)]
        totals = {player_id: seat.card.total for player_id, seat in seats.items()}
        changes = rate_duel(duel.pk, totals, walkover_winners)
    # Each result locks its player's tally. Going in id order keeps two duels that end together from deadlocking.
    for player_id in sorted(seats):
        result = result_of(seats[player_id], changes.get(player_id))
        result.save()
        if result.counts:
            add_to_tally(result)
        if changes and result.outcome == Outcome.WIN:
            rankings.recount_wins(player_id)
        if not _skips_the_notice(duel):
            _tell(seats[player_id], result)


def _tell(seat: Seat, result: Result) -> None:
    if seat.missed_first_roll or seat.other.missed_first_roll:
        kind = notices.MISSED_ROLL if seat.missed_first_roll else notices.OPPONENT_MISSED_ROLL
        notify(result.player_id, kind, result.opponent_id, result.duel_id)
    else:
        details = {"total": result.total, "opponent_total": result.opponent_total}
        # Each outcome is also the name of a kind of notice in `duels.notices`.
        notify(result.player_id, result.outcome, _actor_for(seat), result.duel_id, **details)


def _skips_the_notice(duel: Duel) -> bool:
    """Practice and a shared device get no result notice. Otherwise the moderation or the kind's app sends its own."""
    kind = kind_of(duel)
    if kind.is_practice or kind.shares_device:
        return True
    return duel.called_off or kind.is_solo or (kind.has_forfeits and duel.status == Status.VOID)


def _actor_for(seat: Seat) -> int | None:
    """The opponent to name in the notice. For a void duel, they are named only if their sanction voided it."""
    other = seat.other
    return None if seat.duel.status == Status.VOID and other.player and other.player.is_active else other.player_id


def result_of(seat: Seat, change: RatingChange | None) -> Result:
    duel, card, other = seat.duel, seat.card, seat.other
    assert seat.player_id
    assert duel.ended_at
    return Result(
        duel_id=duel.pk,
        player_id=seat.player_id,
        opponent_id=other.player_id,
        ended_at=duel.ended_at,
        outcome=_outcome(seat),
        counts=duel.status == Status.FINISHED and not duel.annulled and kind_of(duel).is_counted,
        total=card.total,
        opponent_total=other.card.total if other.player_id else None,
        bonus=bool(card.bonus),
        yatzy=bool(card.points.get(Box.YATZY)),
        strength_before=round(change.mu_before) if change else None,
        strength_after=round(change.mu_after) if change else None,
    )


def _is_walkover(seat: Seat) -> bool:
    """Whether this seat won against a card that was abandoned early."""
    beaten = seat.other.card
    return _outcome(seat) == Outcome.WIN and beaten.closed and len(beaten.rounds) + 1 < ABANDONED_BEFORE_ROUND


def _outcome(seat: Seat) -> Outcome:
    if seat.duel.status == Status.VOID:
        return Outcome.VOID
    margin = seat.card.total - seat.other.card.total
    if margin == 0:
        return Outcome.DRAW
    return Outcome.WIN if margin > 0 else Outcome.LOSS
