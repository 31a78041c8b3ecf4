"""Plays the last rounds of a card perfectly, on many made-up deals at once.

Every card gets the same made-up deals, by the same rule as in a duel: whoever rolls fewer dice gets the first of them.
So two cards can be compared deal by deal, and the same cards always give the same figures.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from duels.rules.card import ROLLS as ROLLS_IN_A_ROUND
from duels.rules.card import ROUNDS, Card, Throw
from duels.rules.dice import DICE, FACES
from duels.rules.moves import Roll, Score
from duels.rules.scoring import UPPER_BOXES
from duels.solver.build import equal_needs
from duels.solver.lattice import KEEPS, ROLLS, SETS, Values
from duels.solver.plans import FIRST_KEEP, POINTS_OF, Plan, State, choice_of
from duels.solver.states import Indexes

LAST_ROUNDS = 4
DEALS = 4096
_STATES_KEPT = 4096  # Each takes a byte for each deal, so they fill 16 MB at the most.

Points = NDArray[np.uint8]  # by deal. Four rounds and the bonus cannot make more than 185 points.
# A set of dice is coded as a number in base 6, with one digit for each face, so that adding codes joins two sets.
_CODE_OF_FACE = np.array([0, *(len(FACES) ** place for place in range(len(FACES)))])
_CODES = np.array([_CODE_OF_FACE[list(dice)].sum() for dice in SETS])
_ROLL_OF_CODE = np.zeros(_CODES.max() + 1, np.uint8)
_ROLL_OF_CODE[_CODES[ROLLS]] = range(len(SETS[ROLLS]))
# By choice: the dice that it keeps, and how many it rolls. An ending rolls none.
_KEPT = np.concatenate([np.zeros(FIRST_KEEP, int), _CODES[KEEPS]])
_FREE = np.array([0] * FIRST_KEEP + [DICE - len(keep) for keep in SETS[KEEPS]])
_EACH_DEAL = np.arange(DEALS)


class Endgame:
    """Make one for a table and keep it, because it remembers the states that it has played out."""

    def __init__(self, table: Values) -> None:
        self.table = table
        self._plan = lru_cache(maxsize=16)(lambda state: Plan(table, state))
        self._to_come = lru_cache(maxsize=_STATES_KEPT)(self._play_out)

    def totals(self, card: Card, seen: tuple[Throw, ...] = ()) -> Indexes:
        """The final total, on each deal, of a card between rounds. The faces that `seen` showed are not made up."""
        if card.done:
            return np.full(DEALS, card.total)
        state = _simplest(*State.of(card))
        to_come = self._finish(self._plan(state), state, seen) if seen else self._to_come(state)
        return card.total + to_come.astype(np.intp)

    def totals_after(self, card: Card, move: Roll | Score) -> Indexes:
        """The final total, on each deal, if the card's next move is this one."""
        state = _simplest(*State.of(card))
        to_come = self._finish(self._plan(state), state, card.throws, choice_of(card, move))
        return card.total + to_come.astype(np.intp)

    def _play_out(self, state: State) -> Points:
        if state.used.bit_count() == ROUNDS:
            return np.zeros(DEALS, np.uint8)
        return self._finish(Plan(self.table, state), state, ())

    def _finish(self, plan: Plan, state: State, seen: tuple[Throw, ...], choice: int | None = None) -> Points:
        """The points to come from this round on. `choice` is the move that follows the last throw in `seen`."""
        # This stays a single number for as long as all deals agree, which saves most of the work on a seen roll.
        choices = np.array([FIRST_KEEP if choice is None else choice])  # The first keep is the empty one.
        by_roll = plan.at_first_roll, plan.at_second_roll, plan.at_last_roll
        for roll in range(0 if choice is None else len(seen), ROLLS_IN_A_ROUND):
            free = _FREE.take(choices)
            if not free.any():
                break
            dealt = _dealt(_made_up(ROUNDS - 1 - state.used.bit_count(), roll), free, seen[roll : roll + 1])
            choices = np.where(free, by_roll[roll].take(_ROLL_OF_CODE.take(_KEPT.take(choices) + dealt)), choices)
        return self._after_endings(plan, choices)

    def _after_endings(self, plan: Plan, endings: Indexes) -> Points:
        reached = np.flatnonzero(np.bincount(endings))
        columns = (each[reached].tolist() for each in (plan.used_after, plan.needs_after, plan.jokers_after))
        rows: dict[State, int] = {}
        row_of = np.zeros(FIRST_KEEP, np.intp)
        row_of[reached] = [rows.setdefault(_simplest(*after), len(rows)) for after in zip(*columns, strict=True)]
        later = np.concatenate([self._to_come(state) for state in rows]).take(row_of.take(endings) * DEALS + _EACH_DEAL)
        to_come: Points = (POINTS_OF + plan.earned).astype(np.uint8).take(endings) + later
        return to_come


@cache
def _simplest(used: int, needs: int, jokers: int) -> State:
    """One state for all that play alike, so that fewer are played out. A round can spend only one joker."""
    needs = equal_needs().item(used % 2 ** len(UPPER_BOXES), needs)
    return State(used, needs, min(jokers, ROUNDS - used.bit_count()))


@cache
def _made_up(rounds_after: int, roll: int) -> Indexes:
    """By (number of dice, deal): the code of that many first faces of one roll."""
    # NumPy promises that `RandomState`, unlike its newer generators, gives the same numbers in every version.
    faces = np.random.RandomState([rounds_after, roll]).randint(1, len(FACES) + 1, (DICE, DEALS), np.int64)
    return np.vstack([np.zeros(DEALS, int), _CODE_OF_FACE[faces].cumsum(axis=0)])


def _dealt(made_up: Indexes, free: Indexes, seen: tuple[Throw, ...]) -> Indexes:
    """By deal, the code of the faces that `free` dice get. Those that a seen throw showed replace the first ones."""
    known = _CODE_OF_FACE[[0, *(face for throw in seen for face, is_kept in throw.with_kept if not is_kept)]].cumsum()
    count = len(known) - 1
    if count and free.max() <= count:
        return known.take(free)
    dealt = made_up[free[0]] if len(free) == 1 else made_up.take(free * DEALS + _EACH_DEAL)
    if not count:
        return dealt
    return np.where(free <= count, known.take(free, mode="clip"), dealt - made_up[count] + known[count])
