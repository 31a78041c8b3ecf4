"""How one round may end after each move, if play is perfect from there."""

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import Card
from duels.rules.moves import Roll, Score
from duels.solver.lattice import ROW, Values
from duels.solver.outlook import Outlook
from duels.solver.plans import ENDINGS, FIRST_KEEP, JOKERS_OF, POINTS_OF, Plan, State, choice_of, links

Odds = NDArray[np.float64]  # one for each of `ENDINGS`


class Prospects:
    """Solves the round that `card` is in. Unlike `outlooks`, it takes one card, and remembers the best choices."""

    def __init__(self, table: Values, card: Card) -> None:
        state = State.of(card)
        self._plan = plan = Plan(table, state)
        self.to_come = plan.to_come
        self.outlook = Outlook(table, *state, card.total, plan.keeps)
        with_all_jokers = table[plan.used_after, plan.needs_after, state.jokers]
        # A card that needs nothing has no bonus to come, so the table also holds each state's worth without one.
        without_bonus = table[plan.used_after, 0, state.jokers]
        # By ending: its points, what the bonus adds, whether it spends a joker, and what that joker was worth.
        self.figures = np.array(
            [POINTS_OF, plan.earned + with_all_jokers - without_bonus, JOKERS_OF, with_all_jokers - plan.later]
        )

    def odds(self, card: Card, move: Roll | Score) -> Odds:
        """The chance of each ending after `move`. `card` must be in this round, and the move must be legal."""
        odds = np.zeros(len(ENDINGS))
        if isinstance(move, Score):
            odds[choice_of(card, move)] = 1
            return odds
        rolled = links().rolled
        rolls = rolled[ROW[move.keep]]
        if card.rolls_left == 2:
            chosen = np.bincount(self._plan.at_second_roll, rolls, FIRST_KEEP + len(rolled))
            odds += chosen[:FIRST_KEEP]
            rolls = np.einsum("k,kr->r", chosen[FIRST_KEEP:], rolled)
        return odds + np.bincount(self._plan.at_last_roll, rolls, len(ENDINGS))
