"""Made-up players and their finished duels. Every name begins with "Demo ", which no person's name can."""

from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from random import Random
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from accounts.models import Follow, User
from accounts.names import fold
from config.discovery import app_modules
from config.operations import Progress
from duels.models import SEPARATOR, Duel, Rating, RatingChange, Result, Status
from duels.ratings import rankings
from duels.ratings.ledger import DUELS_TO_RANK, OPPONENTS_TO_RANK, rate
from duels.ratings.statistics import add_to_tally, compute_tally
from duels.reviews import solution
from duels.reviews.cards import figures
from duels.rules.card import Rules, play_all
from duels.rules.moves import Close, Move, Roll
from duels.rules.record import Record, RecordedSeat
from duels.services.results import result_of
from duels.solver.bots import play_cards
from duels.solver.review import review

NAMES = ["Alba", "Bruno", "Carmen", "Darío", "Elena", "Félix", "Gala", "Hugo", "Inés", "Julián", "Lucía", "Mateo"]
NOISES = [5, 3.5, 2.5, 1.5]  # one for each quarter of the players; more noise means worse choices
MOST_SEEDS = 100  # A large demo reuses its seeds and cards, because playing and reviewing them is slow.
SPAN = timedelta(days=90)
BATCH = 1000
THROWN_DUELS = 5  # The last duels are lost on purpose, so that the checks for cheating find something.
THROWN: list[Move] = [Roll(), Close()]


class PlayedCard(NamedTuple):
    notation: str
    review: dict[str, float]


@transaction.atomic
def fill_site(player_count: int, duel_count: int, on_progress: Progress) -> None:
    """Makes the players and their duels. Then the `fill` of each higher app adds its part."""
    rng = Random()
    players = _play(player_count, duel_count, rng, on_progress)
    for module in app_modules("management.demo"):
        if module.__name__ != __name__:
            module.fill(players, rng)


def _play(player_count: int, duel_count: int, rng: Random, on_progress: Progress) -> list[User]:
    start = timezone.now() - SPAN
    ratings = _make_players(player_count, start)
    favoured, thrower = ratings[:2]  # The second always loses to the first on purpose, as a case for moderators.
    deals: list[tuple[bytes, list[PlayedCard]]] = []
    opponents: dict[int, list[int]] = defaultdict(list)
    for first in range(0, duel_count, BATCH):
        duels: list[Duel] = []
        changes: list[RatingChange] = []
        results: list[Result] = []
        for number in range(first, min(first + BATCH, duel_count)):
            if len(deals) < MOST_SEEDS:
                deals.append(_deal(rng))
            seed, by_skill = deals[number % MOST_SEEDS]
            pair = [favoured, thrower] if number >= duel_count - THROWN_DUELS else rng.sample(ratings, 2)
            cards = [by_skill[rating.pk % len(NOISES)] for rating in pair]
            if favoured in pair and thrower in pair:
                cards[pair.index(thrower)] = by_skill[-1]
            duel = _finished_duel(seed, pair, cards, start + SPAN * (number + 1) / duel_count)
            duels.append(duel)
            for seat, card, change in zip(duel.seats, cards, _rate(duel, pair), strict=True):
                changes.append(change)
                results.append(result_of(seat, change))
                vars(results[-1]).update(card.review)
                if change.toward_place:
                    opponents[change.player_id].append(change.opponent_id)
            on_progress(1, duel_count)
        Duel.objects.bulk_create(duels)
        RatingChange.objects.bulk_create(changes)
        Result.objects.bulk_create(results)
    for rating in ratings:
        met = opponents[rating.pk]
        rating.provisional = len(met) < DUELS_TO_RANK or len(set(met)) < OPPONENTS_TO_RANK
        compute_tally(rating.pk).save(force_insert=True)
        rankings.recount(rating.pk)
    Rating.objects.bulk_create(ratings, BATCH)
    players = [rating.player for rating in ratings]
    Follow.objects.bulk_create(Follow(follower=one, followed=other) for one, other in pairwise(players[: len(NAMES)]))
    return players


def _make_players(count: int, joined: datetime) -> list[Rating]:
    """Creates the players, and returns their ratings, which are not saved yet."""
    names = [f"Demo {NAMES[number % len(NAMES)]} {number // len(NAMES) or ''}".strip() for number in range(count)]
    players = [
        User(username=name, name_key=fold(name), password=make_password(None), date_joined=joined) for name in names
    ]
    return [Rating(player=player) for player in User.objects.bulk_create(players, BATCH)]


def _deal(rng: Random) -> tuple[bytes, list[PlayedCard]]:
    """A new seed with a card for each level of skill, followed by a card that is given up after one roll."""
    values, rules, seed = solution.values(), Rules(), rng.randbytes(32)
    plays = [play_cards(values, rules, [seed], noise, rng)[0] for noise in NOISES] + [THROWN]
    seats = tuple(RecordedSeat("", tuple(moves), play_all(rules, seed, moves)) for moves in plays)
    reviews = review(values, Record(rules, seed, seats))
    return seed, [
        PlayedCard(SEPARATOR.join(map(str, seat.moves)), figures(each))
        for seat, each in zip(seats, reviews, strict=True)
    ]


def _finished_duel(seed: bytes, pair: list[Rating], cards: list[PlayedCard], ended_at: datetime) -> Duel:
    opened_at = ended_at - timedelta(minutes=6)
    duel = Duel(status=Status.FINISHED, seed=seed.hex(), opened_at=opened_at, paired_at=opened_at, ended_at=ended_at)
    duel.first_roll_at = opened_at
    for seat, rating, card in zip(duel.seats, pair, cards, strict=True):
        seat.player_id, seat.notation, seat.done_at = rating.pk, card.notation, ended_at
    return duel


def _rate(duel: Duel, pair: list[Rating]) -> list[RatingChange]:
    after = rate([(rating.mu, rating.sigma) for rating in pair], [seat.card.total for seat in duel.seats])
    changes = []
    for rating, opponent, other, (mu, sigma) in zip(pair, pair[::-1], duel.seats[::-1], after, strict=True):
        who = {"player_id": rating.pk, "opponent_id": opponent.pk, "duel_id": duel.pk, "made_at": duel.ended_at}
        changes.append(
            RatingChange(mu_before=rating.mu, mu_after=mu, sigma_after=sigma, toward_place=not other.card.closed, **who)
        )
        rating.mu, rating.sigma, rating.duels = mu, sigma, rating.duels + 1
        rating.rated_since = rating.rated_since or duel.opened_at
    return changes


def save_as_played(duel: Duel, ended_at: datetime, rng: Random) -> Duel:
    """Saves a new duel as finished and unrated, with its results. A bot plays each card that has no moves yet."""
    duel.status, duel.rated = Status.FINISHED, False
    duel.opened_at = duel.paired_at = duel.first_roll_at = ended_at
    duel.ended_at = duel.host_done_at = duel.guest_done_at = ended_at
    for seat in duel.seats:
        if not seat.notation:
            moves = play_cards(solution.values(), duel.rules, [duel.seed_bytes], rng.uniform(1, 5), rng)[0]
            seat.notation = SEPARATOR.join(map(str, moves))
    duel.save(force_insert=True)
    for result in Result.objects.bulk_create(result_of(seat, None) for seat in duel.seats):
        if result.counts:
            add_to_tally(result)
    return duel
