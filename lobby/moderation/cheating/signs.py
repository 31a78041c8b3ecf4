"""The signs of cheating, each read from a player's cards, newest first. docs/running/moderation.md explains them."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb, sqrt
from statistics import median
from typing import NamedTuple

from duels.coach.services.starting_strength import strength_from
from duels.models import NEW_MU, Result

FEWEST_CARDS, MOST_CARDS = 3, 20  # in a run that can show copying, or play far above the starting strength
MOST_CARDS_FOR_FLAWLESS = 10  # in a run whose flawless cards are counted
FLAWLESS_BELOW = 0.01  # points lost; this leaves room for another solver's rounding
TOO_UNLIKELY = 1 / 200_000
FAR_ABOVE = 350  # in strength
FORESIGHT_FROM = 4.0
THROWN_FROM, THROWN_CARDS = 150.0, 5


class Finding(NamedTuple):
    figure: float
    duels: int
    duel_ids: Sequence[str] = ()


def copying(cards: Sequence[Result]) -> Finding | None:
    """Finds a run of cards that seems copied from a solver. The figure is the share of close calls found, in percent.

    Even a very good player finds the best move in only half of the close calls, so being good raises no flag. A few
    mistakes on purpose do not hide the other close calls, either.
    """
    runs = [run for run in _runs(cards[:MOST_CARDS]) if _has_flawless_cards(run) or _chance_of(run) <= TOO_UNLIKELY]
    if not runs:
        return None
    run = min(runs, key=_chance_of)
    found, calls = close_calls_in(run)
    return Finding(100 * found / calls if calls else 100, len(run), [card.duel_id for card in run])


def close_calls_in(cards: Sequence[Result]) -> tuple[int, int]:
    """In how many close calls the player made the best move, and how many there were."""
    return sum(card.close_calls_found for card in cards), sum(card.close_calls for card in cards)


def _runs(cards: Sequence[Result]) -> Iterator[Sequence[Result]]:
    for start in range(len(cards)):
        yield from (cards[start:end] for end in range(start + FEWEST_CARDS, len(cards) + 1))


def flawless_in(cards: Sequence[Result]) -> int:
    return sum((card.lost or 0) < FLAWLESS_BELOW for card in cards)


def _has_flawless_cards(run: Sequence[Result]) -> bool:
    """A copier's close calls may be too few to tell by, or be mixed with those of honest cards in between."""
    return len(run) <= MOST_CARDS_FOR_FLAWLESS and flawless_in(run) >= FEWEST_CARDS


def _chance_of(run: Sequence[Result]) -> float:
    return _chance_by_guessing(*close_calls_in(run))


@cache
def _chance_by_guessing(found: int, calls: int) -> float:
    """The chance to find this many close calls or more by tossing a coin for each."""
    return sum(comb(calls, each) for each in range(found, calls + 1)) / (1 << calls)


def low_start(rated: Sequence[Result], start: float) -> Finding | None:
    """Finds first rated cards that are far above a low starting strength. The figure is that starting strength.

    It uses the median, so that one thrown card cannot hide the others.
    """
    if start >= NEW_MU or not is_new(rated) or strength_from([typical_loss(rated)]) - start < FAR_ABOVE:
        return None
    return Finding(start, len(rated), [card.duel_id for card in rated])


def is_new(rated: Sequence[Result]) -> bool:
    """Whether the player has enough rated cards to judge, but not so many that they may simply have improved."""
    return FEWEST_CARDS <= len(rated) <= MOST_CARDS


def typical_loss(cards: Sequence[Result]) -> float:
    return median(card.lost or 0 for card in cards)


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
