"""The only code that changes a rating."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Count
from openskill.models import PlackettLuce

from accounts.models import NEW_MU, NEW_SIGMA, Rating, RatingChange

DUELS_TO_RANK = 10
OPPONENTS_TO_RANK = 3

_MODEL = PlackettLuce(mu=NEW_MU, sigma=NEW_SIGMA, beta=125, tau=10)


def rate(before: Sequence[tuple[float, float]], totals: Sequence[int]) -> list[tuple[float, float]]:
    """Both players' (mu, sigma) after a duel with these totals."""
    teams = [[_MODEL.rating(mu=mu, sigma=sigma)] for mu, sigma in before]
    ranks = [float(total < max(totals)) for total in totals]
    return [(player.mu, player.sigma) for (player,) in _MODEL.rate(teams, ranks=ranks)]


@transaction.atomic
def rate_duel(duel_id: str, totals: dict[int, int]) -> dict[int, RatingChange]:
    """Apply a result, given as each player's total by their id."""
    ratings = _locked(totals)
    after = rate([(each.mu, each.sigma) for each in ratings], [totals[each.pk] for each in ratings])
    return {
        rating.pk: _enter(rating, opponent.pk, duel_id, 0, mu, sigma)
        for rating, opponent, (mu, sigma) in zip(ratings, ratings[::-1], after, strict=True)
    }


@transaction.atomic
def reverse_duel(duel_id: str) -> None:
    """Take back the latest entries for a duel: the first call annuls it, and a second undoes that."""
    entries = RatingChange.objects.filter(duel_id=duel_id).order_by("entry")
    for rating in _locked(entries.values_list("player", flat=True)):
        last = entries.filter(player=rating.pk).reverse()[0]
        mu = rating.mu - (last.mu_after - last.mu_before)
        _enter(rating, last.opponent_id, duel_id, last.entry + 1, mu, rating.sigma)


def _locked(player_ids: Iterable[int]) -> list[Rating]:
    # Always in id order, so that two duels which end together cannot deadlock.
    return list(Rating.objects.select_for_update().filter(pk__in=list(player_ids)).order_by("pk"))


def _enter(rating: Rating, opponent_id: int, duel_id: str, entry: int, mu: float, sigma: float) -> RatingChange:
    change = RatingChange.objects.create(
        player_id=rating.pk,
        opponent_id=opponent_id,
        duel_id=duel_id,
        entry=entry,
        mu_before=rating.mu,
        mu_after=mu,
        sigma_after=sigma,
    )
    rating.mu, rating.sigma = mu, sigma
    rating.duels += -1 if entry % 2 else 1
    if rating.provisional or entry:
        rating.provisional = rating.duels < DUELS_TO_RANK or _opponents(rating) < OPPONENTS_TO_RANK
    rating.save()
    return change


def _opponents(rating: Rating) -> int:
    """How many different players they have met in duels that stand, which have an odd number of entries."""
    duels = RatingChange.objects.filter(player_id=rating.pk).values_list("opponent_id", "duel_id")
    return len({opponent for opponent, _, entries in duels.annotate(entries=Count("pk")) if entries % 2})
