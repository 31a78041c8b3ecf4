"""The checks for cheating, which record a `Suspicion`. docs/running/moderation.md explains the thresholds."""

from collections.abc import Sequence
from datetime import timedelta
from math import sqrt
from statistics import median
from typing import NamedTuple

from django.utils import timezone

from duels.kinds import all_kinds, kind_of
from duels.models import Outcome, Result
from duels.reviews.cards import ReviewedCard
from lobby.moderation.models import Suspicion

LATEST_CARDS = 100
PERFECT_CARDS, PERFECT_BELOW = 20, 4.0
FORESIGHT_FROM = 4.0
THROWN_FROM, THROWN_CARDS = 150.0, 5
DISMISSED_FOR = timedelta(days=30)

_FIELDS = ["duel", "player", "opponent", "ended_at", "outcome", "lost", "gamble_luck", "gamble_squares"]
# Always filter these two further. Evaluating one directly would keep its rows for the life of the process.
_REVIEWED = Result.objects.filter(lost__isnull=False).order_by("-ended_at").only(*_FIELDS)
_RATED = _REVIEWED.filter(counts=True, strength_after__isnull=False)


class Finding(NamedTuple):
    figure: float
    duels: int


def near_perfect(cards: Sequence[Result]) -> Finding | None:
    """Finds a player who loses almost no points. It uses the median, so that one abandoned card cannot hide that."""
    losses = [card.lost or 0 for card in cards[:PERFECT_CARDS]]
    is_found = len(losses) == PERFECT_CARDS and median(losses) < PERFECT_BELOW
    return Finding(median(losses), len(losses)) if is_found else None


def foresight(cards: Sequence[Result]) -> Finding | None:
    """Finds a player who seems to know the dice. The figure is their luck in standard deviations above zero."""
    spread = sqrt(sum(card.gamble_squares for card in cards))
    deviations = sum(card.gamble_luck for card in cards) / spread if spread else 0
    return Finding(deviations, len(cards)) if deviations >= FORESIGHT_FROM else None


def feeding(lost_cards: Sequence[Result]) -> Finding | None:
    """Finds a pair in which the loser throws most duels away. `lost_cards` are the losers' cards in their duels."""
    thrown = sum((card.lost or 0) >= THROWN_FROM for card in lost_cards)
    return Finding(thrown, len(lost_cards)) if thrown >= max(THROWN_CARDS, len(lost_cards) / 2) else None


def gifts(beaten_cards: Sequence[Result]) -> Finding | None:
    """Finds a player to whom several accounts throw duels. `beaten_cards` are the cards that the player has beaten."""
    givers = [card.player_id for card in beaten_cards if (card.lost or 0) >= THROWN_FROM]
    return feeding(beaten_cards) if len(set(givers)) > 1 else None


def check_reviewed_cards(cards: Sequence[ReviewedCard], **signal: object) -> None:
    for duel in dict.fromkeys(card.duel for card in cards if card.duel.rated):
        check_opponents(*duel.player_ids)
    for card in filter(_is_checked_although_unrated, cards):
        _check_moves(card.result.player_id, _latest_cards(card.result.player_id))


def _is_checked_although_unrated(card: ReviewedCard) -> bool:
    seat = card.duel.seat_of(card.result.player_id)
    return bool(kind_of(card.duel).is_checked and seat and seat.player and not seat.player.is_bot)


def check_opponents(one_id: int, other_id: int) -> None:
    """Runs every check on two players, after the review of a rated duel between them."""
    lost_cards: list[Result] = []
    for player_id, opponent_id in ((one_id, other_id), (other_id, one_id)):
        cards = _latest_cards(player_id)
        _check_moves(player_id, cards)
        if len(won := [card.duel_id for card in cards if card.outcome == Outcome.WIN]) >= THROWN_CARDS:
            _record(Suspicion.Kind.GIFTS, gifts(list(_RATED.filter(duel__in=won, outcome=Outcome.LOSS))), player_id)
        lost_cards += [card for card in cards if (card.opponent_id, card.outcome) == (opponent_id, Outcome.LOSS)]
    _record(Suspicion.Kind.FEEDING, feeding(lost_cards), min(one_id, other_id), max(one_id, other_id))


def _check_moves(player_id: int, rated: Sequence[Result]) -> None:
    """Checks rated and unrated cards both together and apart. Otherwise poor cards of one sort hide the other."""
    kinds = [kind for kind in all_kinds().values() if kind.is_checked]
    checked = _REVIEWED.filter(player=player_id, duel__kind__in=[kind.name for kind in kinds], duel__annulled=False)
    unrated = list(checked[:LATEST_CARDS])
    series = [sorted([*rated, *unrated], key=lambda card: card.ended_at, reverse=True), rated, unrated]
    # Luck on sealed dice is left out, since it says something about dice that a moderator may still play.
    sealed = {duel_id for kind in kinds for duel_id in kind.sealed_duels_of(player_id)} if unrated else set()
    unsealed = [[card for card in cards if card.duel_id not in sealed][:LATEST_CARDS] for cards in series]
    _record(Suspicion.Kind.PERFECT, next(filter(None, map(near_perfect, series)), None), player_id)
    _record(Suspicion.Kind.FORESIGHT, next(filter(None, map(foresight, unsealed)), None), player_id)


def _latest_cards(player_id: int) -> list[Result]:
    return list(_RATED.filter(player=player_id)[:LATEST_CARDS])


def _record(kind: Suspicion.Kind, finding: Finding | None, player_id: int, partner_id: int | None = None) -> None:
    """A suspicion waits until a moderator deals with it, and reopens if the check still finds it a month later."""
    if finding:
        now = timezone.now()
        suspicion, _ = Suspicion.objects.update_or_create(
            kind=kind, player_id=player_id, partner_id=partner_id, defaults=finding._asdict() | {"noted_at": now}
        )
        settled_long_ago = Suspicion.objects.filter(pk=suspicion.pk, dismissed_at__lt=now - DISMISSED_FOR)
        settled_long_ago.update(dismissed_at=None, handled_with=None)
