"""A round worked out the slow way: every throw of the dice, with `Outlook` choosing each move."""

from collections import Counter
from functools import cache
from itertools import product

from duels import solution
from duels.rules.card import Card, Throw
from duels.rules.moves import Score
from duels.rules.scoring import BONUS
from duels.solver.outlook import outlooks, used_by

NO_DICE = bytes(32)


@cache
def _throws(count):
    return Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=count))


def endings(card, move):
    """The chance of each card that the round can end with. Their rounds differ only in box, points and joker."""
    (outlook,) = outlooks(solution.values(), [card])

    @cache
    def after_rolling(dice, rolls):
        rolled = Card(card.rules, card.rounds, (Throw(dice, (False,) * 5),) * rolls)
        options = outlook.options(rolled)
        return after(rolled, max(options, key=options.get))

    def after(card, move):
        if isinstance(move, Score):
            return {card.play(move, NO_DICE): 1.0}
        chances = Counter()
        for fresh, ways in _throws(5 - len(move.keep)).items():
            for end, chance in after_rolling(tuple(sorted(move.keep + fresh)), len(card.throws) + 1).items():
                chances[end] += chance * ways / 6 ** len(fresh)
        return chances

    return after(card, move)


def bonus_chance(card, jokers=None):
    state = used_by(card), card.bonus_needs, card.jokers_left if jokers is None else jokers
    return float(solution.tables().chances[state]) if card.bonus_needs else 1.0


def to_come_without_the_bonus(card, jokers):
    bonus = BONUS * bonus_chance(card, jokers) if card.bonus_needs else 0
    return float(solution.values()[used_by(card), card.bonus_needs, jokers]) - bonus
