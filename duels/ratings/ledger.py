"""The only code that changes a rating."""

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
START_SIGMA = 200.0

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
def rate_duel(duel_id: str, totals: dict[int, int], unearned: Collection[int] = ()) -> dict[int, RatingChange]:
    """Apply a result, given as each player's total by their id. It brings the `unearned` no nearer to a place."""
    ratings = _locked(totals)
    after = rate([(each.mu, each.sigma) for each in ratings], [totals[each.pk] for each in ratings])
    return {
        rating.pk: _enter(rating, opponent.pk, duel_id, 0, mu, sigma, rating.pk not in unearned)
        for rating, opponent, (mu, sigma) in zip(ratings, ratings[::-1], after, strict=True)
    }


@transaction.atomic
def reverse_duel(duel_id: str) -> None:
    """Take back the latest entries for a duel: the first call annuls it, and a second undoes that."""
    entries = RatingChange.objects.filter(duel_id=duel_id).order_by("entry")
    for rating in _locked(entries.values_list("player", flat=True)):
        last = entries.filter(player=rating.pk).reverse()[0]
        if last.is_start:  # It is only locked here, in the order of all ratings, for `set_start`.
            continue
        mu = rating.mu - (last.mu_after - last.mu_before)
        sigma = _sigma_after_toggling(rating.pk, duel_id)
        _enter(rating, last.opponent_id, duel_id, last.entry + 1, mu, sigma, last.toward_place)


@transaction.atomic
def set_start(player_id: int, opponent_id: int, duel_id: str, strength: float) -> RatingChange:
    """Put `strength` in place of the one that the player started from. What they have won or lost since then stands.

    The first call for a duel counts its card, a second takes it back, and so on.
    """
    (rating,) = _locked([player_id])
    starts = list(RatingChange.objects.filter(player=player_id, is_start=True))
    so_far = NEW_MU + sum(each.mu_after - each.mu_before for each in starts)
    change = RatingChange.objects.create(
        player_id=player_id,
        opponent_id=opponent_id,
        duel_id=duel_id,
        entry=sum(each.duel_id == duel_id for each in starts),
        mu_before=rating.mu,
        mu_after=rating.mu - so_far + strength,
        sigma_after=_sigma_after_toggling(player_id, duel_id, is_start=True),
        toward_place=False,
        is_start=True,
    )
    rating.mu, rating.sigma = change.mu_after, change.sigma_after
    rating.save()
    return change


def note_rated_seats(players: Iterable[User], now: datetime) -> None:
    if first_timers := [player.pk for player in players if player.rating.rated_since is None]:
        Rating.objects.filter(pk__in=first_timers, rated_since=None).update(rated_since=now)


def forget_rated_seat(player_id: int, taken_at: datetime) -> None:
    """If that was their first."""
    Rating.objects.filter(pk=player_id, rated_since=taken_at).update(rated_since=None)


def missing_for_a_place(player_id: int) -> Missing:
    entries = RatingChange.objects.filter(player_id=player_id, toward_place=True).values_list("opponent_id", "duel_id")
    # A duel that stands has an odd number of entries.
    opponents = [opponent for (opponent, _), count in Counter(entries).items() if count % 2]
    return Missing(max(0, DUELS_TO_RANK - len(opponents)), max(0, OPPONENTS_TO_RANK - len(set(opponents))))


def _sigma_after_toggling(player_id: int, duel_id: str, is_start: bool = False) -> float:
    """Each result added some certainty (1 / sigma²). This adds up what stands after one more entry for this duel."""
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


def _locked(player_ids: Iterable[int]) -> list[Rating]:
    # Always in id order, so that two duels which end together cannot deadlock.
    return list(Rating.objects.select_for_update().filter(pk__in=set(player_ids)).order_by("pk"))


def _enter(
    rating: Rating, opponent_id: int, duel_id: str, entry: int, mu: float, sigma: float, toward_place: bool
) -> RatingChange:
    change = RatingChange.objects.create(
        player_id=rating.pk,
        opponent_id=opponent_id,
        duel_id=duel_id,
        entry=entry,
        mu_before=rating.mu,
        mu_after=mu,
        sigma_after=sigma,
        toward_place=toward_place,
    )
    rating.mu, rating.sigma = mu, sigma
    rating.duels += -1 if entry % 2 else 1
    if rating.provisional or entry:
        rating.provisional = rating.duels < DUELS_TO_RANK or any(missing_for_a_place(rating.pk))
    rating.save(update_fields=["mu", "sigma", "duels", "provisional"])
    return change
