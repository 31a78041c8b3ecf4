"""A bot sees the exact value of each move through Gaussian noise, and makes the one that looks best."""

from random import Random

from duels.rules.card import ROUNDS, Card, Rules
from duels.rules.moves import Move, Roll
from duels.solver.lattice import Values
from duels.solver.outlook import Outlook, outlooks


def choose(outlook: Outlook, card: Card, noise: float, rng: Random) -> Move:
    """The bot's next move. It is not given the seed, so it cannot know the dice to come."""
    if not card.throws:
        return Roll()
    options = outlook.options(card)
    return max(options, key=lambda move: options[move] + (rng.gauss(0, noise) if noise else 0))


def play_cards(table: Values, rules: Rules, seeds: list[bytes], noise: float, rng: Random) -> list[list[Move]]:
    """The moves of a whole card for each seed."""
    cards = [Card(rules) for _ in seeds]
    moves: list[list[Move]] = [[] for _ in seeds]
    for played in range(ROUNDS):
        for place, outlook in enumerate(outlooks(table, cards)):
            while len(cards[place].rounds) == played:
                move = choose(outlook, cards[place], noise, rng)
                moves[place].append(move)
                cards[place] = cards[place].play(move, seeds[place])
    return moves
