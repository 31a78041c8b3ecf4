"""The chance of getting the dice for one box by going for them: every keep is chosen for that box alone."""

from functools import cache

from duels.rules.card import ROLLS as ROLLS_IN_A_ROUND
from duels.rules.dice import Dice
from duels.rules.scoring import BOXES, Box
from duels.solver.lattice import ROW, Lattice, Values
from duels.solver.states import SCORES

# These boxes ask for a pattern, which the dice either have or lack. The others only score more or less.
PATTERNS = (Box.THREE_OF_A_KIND, Box.FOUR_OF_A_KIND, Box.FULL_HOUSE, Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT, Box.YATZY)


def chance_of(box: Box, keep: Dice, rolls_left: int, with_joker: bool) -> float:
    """The chance of making the box after keeping these dice. `rolls_left` includes the roll that comes next."""
    return float(_chances(with_joker)[rolls_left][ROW[keep], BOXES.index(box)])


@cache
def _chances(with_joker: bool) -> dict[int, Values]:
    """By the rolls left, the chance for each (keep, box). It is the solver's own sweep, with a hit worth 1."""
    hits, lattice = (SCORES > 0).astype("float32"), Lattice(len(BOXES))
    if with_joker:
        lattice.choose_joker(hits, hits)
    else:
        lattice.rolls[:] = hits
    chances = {}
    for rolls_left in range(1, ROLLS_IN_A_ROUND):
        lattice.average()
        chances[rolls_left] = lattice.keeps.copy()
        lattice.choose(hits)
    return chances
