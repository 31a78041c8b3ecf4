"""One card's chance to beat another, if both are played perfectly from there. A draw counts as half a win."""

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import ROUNDS, Card
from duels.rules.lead import certain_outcome
from duels.solver.states import Indexes
from duels.solver.winning.curve import chance_by_curve
from duels.solver.winning.endgame import LAST_ROUNDS, Endgame

_LEAST = 0.001  # Only a decided duel gets 0 or 1, however unlikely a comeback is.


def chance_after(endgame: Endgame, card: Card, other: Card, rounds: int) -> float:
    """The chance of `card` after this many rounds, which both cards must have played. Later rounds are not read."""
    card, other = card.after(rounds), other.after(rounds)
    if (outcome := certain_outcome(card, other)) is not None:
        return outcome
    if rounds < ROUNDS - LAST_ROUNDS:
        chance = chance_by_curve(endgame.table, card, other)
    else:
        chance = float(outcomes(endgame.totals(card), endgame.totals(other)).mean())
    return round(min(max(chance, _LEAST), 1 - _LEAST), 4)


def outcomes(totals: Indexes, other_totals: Indexes) -> NDArray[np.float64]:
    """On each deal, 1 for a win, a half for a draw and 0 for a loss."""
    signs: Indexes = np.sign(totals - other_totals)
    return (signs + 1) / 2
