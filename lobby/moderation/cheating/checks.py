"""Looks for the `signs` of cheating whenever cards have been reviewed, and records each as a `Suspicion`."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from duels.kinds import all_kinds, kind_of
from duels.models import Outcome, Result
from duels.ratings.ledger import start_of
from duels.reviews.cards import ReviewedCard
from lobby.moderation.cheating import signs
from lobby.moderation.models import Suspicion

LATEST_CARDS = 100
DISMISSED_FOR = timedelta(days=30)

_FIELDS = ["duel", "player", "opponent", "ended_at", "outcome", "lost", "gamble_luck", "gamble_squares"]
_FIELDS += ["close_calls", "close_calls_found"]
# Always filter these two further. Evaluating one directly would keep its rows for the life of the process.
_REVIEWED = Result.objects.filter(lost__isnull=False).order_by("-ended_at").only(*_FIELDS)
_RATED = _REVIEWED.filter(counts=True, strength_after__isnull=False)


def check_reviewed_cards(cards: Sequence[ReviewedCard], **signal: object) -> None:
    for duel in dict.fromkeys(card.duel for card in cards if card.duel.rated):
        check_opponents(*duel.player_ids)
    for player_id in dict.fromkeys(card.result.player_id for card in cards if _is_checked_although_unrated(card)):
        _check_moves(player_id, _latest_rated(player_id))


def _is_checked_although_unrated(card: ReviewedCard) -> bool:
    seat = card.duel.seat_of(card.result.player_id)
    is_a_person = seat and seat.player and not seat.player.is_bot
    return bool(is_a_person and kind_of(card.duel).is_checked and not card.duel.rated)


def check_opponents(one_id: int, other_id: int) -> None:
    """Runs every check on two players, after the review of a rated duel between them."""
    lost_cards: list[Result] = []
    for player_id, opponent_id in ((one_id, other_id), (other_id, one_id)):
        cards = _latest_rated(player_id)
        _check_moves(player_id, cards)
        if signs.is_new(cards):
            _record(Suspicion.Kind.LOW_START, signs.low_start(cards, start_of(player_id)), player_id)
        if len(won := [card.duel_id for card in cards if card.outcome == Outcome.WIN]) >= signs.THROWN_CARDS:
            beaten = list(_RATED.filter(duel__in=won, outcome=Outcome.LOSS))
            _record(Suspicion.Kind.GIFTS, signs.gifts(beaten), player_id)
        lost_cards += [card for card in cards if (card.opponent_id, card.outcome) == (opponent_id, Outcome.LOSS)]
    _record(Suspicion.Kind.FEEDING, signs.feeding(lost_cards), min(one_id, other_id), max(one_id, other_id))


def latest_checked_cards(player_id: int) -> list[Result]:
    """The latest of the cards that the checks read: rated, tournament and daily ones."""
    return _series(player_id, _latest_rated(player_id))[0][: signs.MOST_CARDS]


def _check_moves(player_id: int, rated: list[Result]) -> None:
    series = _series(player_id, rated)
    # Luck on sealed dice is left out, since it says something about dice that a moderator may still play.
    kinds = all_kinds().values() if len(series[0]) > len(rated) else ()  # Only an unrated card can be sealed.
    sealed = {duel_id for kind in kinds for duel_id in kind.sealed_duels_of(player_id)}
    unsealed = [[card for card in cards if card.duel_id not in sealed][:LATEST_CARDS] for cards in series]
    _record(Suspicion.Kind.COPYING, next(filter(None, map(signs.copying, series)), None), player_id)
    _record(Suspicion.Kind.FORESIGHT, next(filter(None, map(signs.foresight, unsealed)), None), player_id)


def _series(player_id: int, rated: list[Result]) -> list[list[Result]]:
    """All the cards together, then the rated ones, then each other sort. Poor cards of one sort could hide another."""
    names = [kind.name for kind in all_kinds().values() if kind.is_checked]
    checked = _REVIEWED.filter(player=player_id, duel__kind__in=names, duel__annulled=False)
    others = list(checked.select_related("duel").only(*_FIELDS, "duel__kind")[:LATEST_CARDS])
    together = sorted({*rated, *others}, key=lambda card: card.ended_at, reverse=True)  # A tournament may be rated.
    return [together, rated, *([card for card in others if card.duel.kind == name] for name in names)]


def _latest_rated(player_id: int) -> list[Result]:
    return list(_RATED.filter(player=player_id)[:LATEST_CARDS])


def _record(kind: Suspicion.Kind, finding: signs.Finding | None, player_id: int, partner_id: int | None = None) -> None:
    """A suspicion waits until a moderator deals with it, and reopens if the check still finds it a month later."""
    if finding:
        now = timezone.now()
        suspicion, _ = Suspicion.objects.update_or_create(
            kind=kind, player_id=player_id, partner_id=partner_id, defaults=finding._asdict() | {"noted_at": now}
        )
        settled_long_ago = Suspicion.objects.filter(pk=suspicion.pk, dismissed_at__lt=now - DISMISSED_FOR)
        settled_long_ago.update(dismissed_at=None, handled_with=None)
