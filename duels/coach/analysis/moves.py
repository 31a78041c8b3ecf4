"""Comparisons on the site's own table. The mistakes of one round share its prospects, which are most of the work."""

from functools import lru_cache

from duels.coach.analysis.comparison import Comparison
from duels.reviews import solution
from duels.rules.card import Card
from duels.rules.moves import Roll, Score
from duels.solver.prospects import Prospects


def compare(card: Card, move: Roll | Score, best: Roll | Score | None = None) -> Comparison:
    return Comparison(prospects_of(card), card, move, best)


def prospects_of(card: Card) -> Prospects:
    return _from_the_start(Card(card.rules, card.rounds))


@lru_cache(maxsize=64)
def _from_the_start(card: Card) -> Prospects:
    return Prospects(solution.values(), card)
