"""Recomputes results and ratings from the moves, and lists what differs. No finding quotes a seed or a move."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import isclose

from config.operations import Progress
from duels.kinds import kind_of
from duels.models import NEW_MU, NEW_SIGMA, SEPARATOR, Duel, Rating, RatingChange, Result, Seat, Status, Tally
from duels.ratings import leaderboard, rankings
from duels.ratings.ledger import rate
from duels.ratings.statistics import compute_tally
from duels.rules.card import Card
from duels.rules.dice import SEED_BYTES
from duels.rules.errors import IllegalMove, MalformedMove
from duels.rules.moves import parse_move
from duels.services.results import result_of

BATCH = 500
RESULT_FIELDS = ["opponent_id", "outcome", "counts", "total", "opponent_total", "bonus", "yatzy"]
RESULT_FIELDS += ["strength_before", "strength_after"]
TALLY_FIELDS = ["wins", "draws", "losses", "points", "best", "bonuses", "yatzys"]

Sigmas = dict[int, float]  # each player's sigma before a ledger entry, by the entry's id


def findings(on_progress: Progress) -> Iterator[str]:
    total = Duel.objects.count() + Rating.objects.count()
    sigmas: Sigmas = {}
    for rating in Rating.objects.order_by("pk").iterator():
        yield from (f"player {rating.pk}: {fault}" for fault in _check_player(rating, sigmas))
        on_progress(1, total)
    duels = Duel.objects.order_by("pk").prefetch_related("results").iterator(BATCH)
    while batch := list(islice(duels, BATCH)):
        entries = defaultdict(list)
        changes = RatingChange.objects.filter(duel_id__in=[duel.pk for duel in batch], is_start=False)
        for entry in changes.order_by("entry"):
            entries[entry.duel_id].append(entry)
        for duel in batch:
            yield from (f"duel {duel.pk}: {fault}" for fault in _check_duel(duel, entries[duel.pk], sigmas))
        on_progress(len(batch), total)
    for entry in RatingChange.objects.exclude(duel_id__in=Duel.objects.values("pk")):
        yield f"player {entry.player_id}: ledger entry {entry.pk} is for a duel that does not exist"
    yield from leaderboard.findings()


def _check_player(rating: Rating, sigmas: Sigmas) -> Iterator[str]:
    mu, sigma, duels = NEW_MU, NEW_SIGMA, 0
    for entry in RatingChange.objects.filter(player=rating.pk).order_by("pk"):
        if not isclose(entry.mu_before, mu):
            yield f"ledger entry {entry.pk} does not start where the one before it ended"
        sigmas[entry.pk] = sigma
        mu, sigma = entry.mu_after, entry.sigma_after
        duels += 0 if entry.is_start else (-1) ** entry.entry
    if not (isclose(rating.mu, mu) and isclose(rating.sigma, sigma) and rating.duels == duels):
        yield f"the rating is {rating.mu:.1f} after {rating.duels} duels, but the ledger makes {mu:.1f} after {duels}"
    stored, counted = Tally.objects.filter(player=rating.pk).first() or Tally(), compute_tally(rating.pk)
    if wrong := _differences(stored, counted, TALLY_FIELDS):
        yield f"the statistics differ from the results in {wrong}"
    yield from rankings.findings(rating.pk)


def _check_duel(duel: Duel, entries: list[RatingChange], sigmas: Sigmas) -> Iterator[str]:
    if illegal := [fault for seat in duel.seats if (fault := _replay(seat))]:
        yield from illegal
        return
    for seat in duel.seats:
        if seat.card.done != bool(seat.done_at):
            yield f"the {seat.side}'s card and its time of finishing disagree"
    if all(seat.card.done for seat in duel.seats) != (duel.status == Status.FINISHED):
        yield f"its cards do not fit its status, {duel.status}"
    elif not (duel.is_live or duel.ended_at):
        yield "it is over, but has no time of ending"
    elif duel.is_live and not (duel.host_deadline or duel.guest_deadline or duel.void_at) and kind_of(duel).has_clock:
        yield "it is in play, but no clock is running"
    else:
        yield from _check_results(duel, entries)
        yield from _check_ratings(duel, entries, sigmas)


def _replay(seat: Seat) -> str | None:
    try:
        seed = seat.duel.seed_bytes
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:
        return "the seed is damaged"
    with suppress(IllegalMove, MalformedMove, RecursionError):
        seat.card  # noqa: B018 - plays every move, and keeps the card for the other checks
        return None
    card, number = Card(seat.duel.rules), 1
    with suppress(IllegalMove, MalformedMove):  # The loop stops at the first bad move.
        for text in seat.notation.split(SEPARATOR):
            card, number = card.play(parse_move(text), seed), number + 1
    return f"the {seat.side}'s move {number} is not legal"


def _check_results(duel: Duel, entries: list[RatingChange]) -> Iterator[str]:
    stored: dict[int | None, Result] = {result.player_id: result for result in duel.results.all()}
    seats = [seat for seat in duel.seats if seat.player_id and duel.status in (Status.FINISHED, Status.VOID)]
    if stored.keys() != {seat.player_id for seat in seats}:
        yield f"it has {len(stored)} results, for {len(seats)} cards that are due one"
        return
    for seat in seats:
        change = next((entry for entry in entries if entry.player_id == seat.player_id), None)
        if wrong := _differences(stored[seat.player_id], result_of(seat, change), RESULT_FIELDS):
            yield f"the {seat.side}'s result differs from the moves in {wrong}"


def _check_ratings(duel: Duel, entries: list[RatingChange], sigmas: Sigmas) -> Iterator[str]:
    if not (duel.rated and duel.status == Status.FINISHED):
        if entries:
            yield "it changed a rating, though it is not a finished rated duel"
        return
    ledgers = [[entry for entry in entries if entry.player_id == player_id] for player_id in duel.player_ids]
    if sum(map(len, ledgers)) != len(entries) or any(not each or len(each) % 2 == duel.annulled for each in ledgers):
        yield "it has not changed each of its players' ratings exactly once"
        return
    before = [(ledger[0].mu_before, sigmas.get(ledger[0].pk, NEW_SIGMA)) for ledger in ledgers]
    for ledger, (mu, sigma) in zip(ledgers, rate(before, [seat.card.total for seat in duel.seats]), strict=True):
        gain = mu - ledger[0].mu_before
        gains = (isclose(each.mu_after - each.mu_before, gain * (-1) ** each.entry, abs_tol=1e-6) for each in ledger)
        if not (all(gains) and isclose(ledger[0].sigma_after, sigma)):
            yield f"the rating change of player {ledger[0].player_id} is not what the result gives"


def _differences(stored: object, expected: object, fields: list[str]) -> str:
    return ", ".join(field for field in fields if getattr(stored, field) != getattr(expected, field))
