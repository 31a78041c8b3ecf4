"""A good gamble is a move in the last four rounds that loses points, and raises the chance to win."""

import math
from typing import NamedTuple

from duels.rules.card import ROUNDS, Card
from duels.rules.lead import certain_outcome
from duels.rules.moves import Close, Move
from duels.rules.visibility import as_far_as_scored
from duels.solver.winning.chance import outcomes
from duels.solver.winning.endgame import DEALS, LAST_ROUNDS, Endgame

_STANDARD_ERRORS = 3  # Made-up deals show a gain this large by accident once in 700 times.
_LEAST_GAIN = 0.01  # A smaller gain would rest too much on the opponent's playing exactly as the solver does.


class Gamble(NamedTuple):
    """The chance to win after the move, and after the move that loses no points."""

    played: float
    best: float


def allows_gambles(is_blind: bool, is_solo: bool) -> bool:
    """A blind table shows nothing to gamble on, and a card that is played against a par is ranked by its points."""
    return not (is_blind or is_solo)


def good_gamble(endgame: Endgame, card: Card, move: Move, best: Move, opponent: Card) -> Gamble | None:
    """Judges a move that loses points against `best`. Of `opponent`, it reads only what the player could have seen."""
    if len(card.rounds) < ROUNDS - LAST_ROUNDS or isinstance(move, Close) or isinstance(best, Close):
        return None
    opponent = as_far_as_scored(opponent, card).card
    if certain_outcome(card, opponent) is not None:
        return None
    # The opponent is dealt the same faces in this round as the player has seen.
    to_beat = endgame.totals(opponent, card.throws)
    played = outcomes(endgame.totals_after(card, move), to_beat)
    if not played.any():
        return None
    safe = outcomes(endgame.totals_after(card, best), to_beat)
    chance, safe_chance = float(played.mean()), float(safe.mean())
    gain = chance - safe_chance
    # When the best move has next to no chance, a long shot is worth taking even for a small gain.
    if gain <= min(_LEAST_GAIN, safe_chance) or gain <= _STANDARD_ERRORS * (played - safe).std() / math.sqrt(DEALS):
        return None
    return Gamble(round(chance, 4), round(safe_chance, 4))
