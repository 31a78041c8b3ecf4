"""A round worked out the slow way: every throw of the dice, with `Outlook` choosing each move."""

from collections import Counter
from functools import cache
from itertools import product

from duels.reviews import solution
from duels.rules.card import Card, Throw
from duels.rules.moves import Score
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


def means(card, move):
    """What the move is worth on average in each place that the coach can name."""
    table, found = solution.values(), Counter()
    for end, chance in endings(card, move).items():
        with_its_jokers = float(table[used_by(end), end.bonus_needs, card.jokers_left])
        without_a_bonus = float(table[used_by(end), 0, card.jokers_left])
        found["this round"] += chance * end.rounds[-1].points
        found["on the bonus"] += chance * (end.bonus + with_its_jokers - without_a_bonus)
        found["jokers"] += chance * bool(end.rounds[-1].joker)
        found["joker cost"] += chance * (with_its_jokers - float(table[used_by(end), end.bonus_needs, end.jokers_left]))
    return found
