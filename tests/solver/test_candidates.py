from hypothesis import given

from duels.reviews import solution
from duels.rules.card import Card
from duels.solver.outlook import candidates, outlooks
from tests.support.cards import random_play, randoms, rules, seeds


@given(rules, seeds, randoms)
def test_weighing_all_moves_at_once_is_weighing_each(rules, seed, rng):
    card = random_play(
        rules, seed, rng, until=lambda card: card.throws and (len(card.rounds) == 12 or rng.random() < 0.08)
    )[1]
    (outlook,) = outlooks(solution.values(), [Card(rules, card.rounds)])
    assert outlook.values(card) == [outlook.value(card, move) for move in candidates(card)]
