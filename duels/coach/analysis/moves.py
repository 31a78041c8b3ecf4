"""Compares moves with the site's table of perfect play. A round's `Prospects` are slow to make, and are cached."""

from functools import lru_cache

from duels.coach.analysis.comparison import Comparison
from duels.reviews import solution
from duels.rules.card import Card
from duels.rules.moves import Roll, Score
from duels.solver.prospects import Prospects


def compare(card: Card, move: Roll | Score, best: Roll | Score | None = None) -> Comparison:
    return Comparison(prospects_of(card), card, move, best)


def prospects_of(card: Card) -> Prospects:
    return _prospects_of_round(Card(card.rules, card.rounds))


@lru_cache(maxsize=64)
def _prospects_of_round(card: Card) -> Prospects:
    return Prospects(solution.values(), card)
