"""The only code that changes a rating. Each change is a new `RatingChange` row, which `_add_entry` applies."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from openskill.models import PlackettLuce

from accounts.models import User
from duels.models import NEW_MU, NEW_SIGMA, Rating, RatingChange

DUELS_TO_RANK = 10
OPPONENTS_TO_RANK = 3
START_SIGMA = 200.0  # replaces NEW_SIGMA once the player has a starting strength

_MODEL = PlackettLuce(mu=NEW_MU, sigma=NEW_SIGMA, beta=125, tau=10)


class Missing(NamedTuple):
    duels: int
    opponents: int


def rate(before: Sequence[tuple[float, float]], totals: Sequence[int]) -> list[tuple[float, float]]:
    """Both players' (mu, sigma) after a duel with these totals."""
    teams = [[_MODEL.rating(mu=mu, sigma=sigma)] for mu, sigma in before]
    ranks = [float(total < max(totals)) for total in totals]
    return [(player.mu, player.sigma) for (player,) in _MODEL.rate(teams, ranks=ranks)]


@transaction.atomic
def rate_duel(duel_id: str, totals: dict[int, int], walkover_winners: Collection[int] = ()) -> dict[int, RatingChange]:
    """Change both players' ratings after a duel. `totals` and the returned changes are keyed by player id.

    A walkover, which is a win over an abandoned card, changes the rating but does not help to end provisional status.
    """
    ratings = lock_ratings(totals)
    after = rate([(each.mu, each.sigma) for each in ratings], [totals[each.pk] for each in ratings])
    changes = {}
    for rating, opponent, (mu, sigma) in zip(ratings, ratings[::-1], after, strict=True):
        toward_place = rating.pk not in walkover_winners
        changes[rating.pk] = _add_entry(rating, opponent.pk, duel_id, mu, sigma, toward_place=toward_place)
    return changes


@transaction.atomic
def reverse_duel(duel_id: str) -> None:
    """Reverse each player's latest entry for a duel. The first call annuls the duel, and a second undoes that."""
    entries = RatingChange.objects.filter(duel_id=duel_id).order_by("entry")
    for rating in lock_ratings(entries.values_list("player", flat=True)):
        last = entries.filter(player=rating.pk).reverse()[0]
        if last.is_start:  # `set_start` reverses such an entry. Its rating is locked here to keep the order of locks.
            continue
        mu = rating.mu - (last.mu_after - last.mu_before)
        sigma = _sigma_after_toggling(rating.pk, duel_id)
        _add_entry(rating, last.opponent_id, duel_id, mu, sigma, entry=last.entry + 1, toward_place=last.toward_place)


@transaction.atomic
def set_start(player_id: int, opponent_id: int, duel_id: str, strength: float) -> RatingChange:
    """Replace the player's starting strength, and keep what they have won or lost since.

    The first call for a duel counts its card, a second takes it back, and so on.
    """
    (rating,) = lock_ratings([player_id])
    mu = rating.mu - start_of(player_id) + strength
    sigma = _sigma_after_toggling(player_id, duel_id, is_start=True)
    entry = RatingChange.objects.filter(player=player_id, is_start=True, duel_id=duel_id).count()
    return _add_entry(rating, opponent_id, duel_id, mu, sigma, entry=entry, toward_place=False, is_start=True)


def start_of(player_id: int) -> float:
    """The strength that the player's first cards gave them, or else that of any new player."""
    starts = RatingChange.objects.filter(player=player_id, is_start=True)
    return NEW_MU + sum(after - before for before, after in starts.values_list("mu_before", "mu_after"))


def record_rated_seats(players: Iterable[User], now: datetime) -> None:
    if first_timers := [player.pk for player in players if player.rating.rated_since is None]:
        Rating.objects.filter(pk__in=first_timers, rated_since=None).update(rated_since=now)


def forget_rated_seat(player_id: int, taken_at: datetime) -> None:
    """Clear `rated_since` if it was set by the seat taken at this time."""
    Rating.objects.filter(pk=player_id, rated_since=taken_at).update(rated_since=None)


def missing_for_a_place(player_id: int) -> Missing:
    """How many more rated duels and different opponents the player needs to stop being provisional."""
    entries = RatingChange.objects.filter(player_id=player_id, toward_place=True).values_list("opponent_id", "duel_id")
    # Annulling a duel and undoing that each add an entry, so a duel that counts has an odd number of them.
    opponents = [opponent for (opponent, _), count in Counter(entries).items() if count % 2]
    return Missing(max(0, DUELS_TO_RANK - len(opponents)), max(0, OPPONENTS_TO_RANK - len(set(opponents))))


def _sigma_after_toggling(player_id: int, duel_id: str, is_start: bool = False) -> float:
    """The player's sigma once this duel is switched on or off, that is, counted or annulled.

    Each result added some certainty (1 / sigma²). This adds it up again for the duels that will then count.
    """
    ledger = RatingChange.objects.filter(player_id=player_id).order_by("pk")
    certainties, entries, before = {}, Counter([duel_id]), NEW_SIGMA
    starts = {duel_id} if is_start else set()
    for each_duel, entry, after, starting in ledger.values_list("duel_id", "entry", "sigma_after", "is_start"):
        if starting:
            starts.add(each_duel)
        elif entry == 0:
            certainties[each_duel] = after**-2 - _certainty_before_a_duel(before)
        entries[each_duel] += 1
        before = after
    sigma = START_SIGMA if any(entries[each_duel] % 2 for each_duel in starts) else NEW_SIGMA
    for each_duel, certainty in certainties.items():
        if entries[each_duel] % 2:
            sigma = (_certainty_before_a_duel(sigma) + certainty) ** -0.5
    return sigma


def _certainty_before_a_duel(sigma: float) -> float:
    return 1 / (sigma**2 + _MODEL.tau**2)


def lock_ratings(player_ids: Iterable[int]) -> list[Rating]:
    # Always in id order, so that two duels which end together cannot deadlock.
    return list(Rating.objects.select_for_update().filter(pk__in=set(player_ids)).order_by("pk"))


def _add_entry(rating: Rating, opponent_id: int, duel_id: str, mu: float, sigma: float, **fields: int) -> RatingChange:
    """Save a new entry in the ledger, and give the locked rating this mu and sigma."""
    change = RatingChange.objects.create(
        player_id=rating.pk,
        opponent_id=opponent_id,
        duel_id=duel_id,
        mu_before=rating.mu,
        mu_after=mu,
        sigma_after=sigma,
        **fields,
    )
    rating.mu, rating.sigma = mu, sigma
    if not change.is_start:
        rating.duels += -1 if change.entry % 2 else 1
        if rating.provisional or change.entry:
            rating.provisional = rating.duels < DUELS_TO_RANK or any(missing_for_a_place(rating.pk))
    rating.save(update_fields=["mu", "sigma", "duels", "provisional"])
    return change
