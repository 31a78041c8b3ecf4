"""The story of a finished duel: the chance to win after each round, and each seat's good gambles."""

from collections.abc import Sequence
from typing import NamedTuple

from duels.rules.card import Card
from duels.solver.review import Review
from duels.solver.winning.chance import chance_after
from duels.solver.winning.endgame import Endgame
from duels.solver.winning.gambles import Gamble, good_gamble

Gambles = dict[int, Gamble]  # by the move's number on its card


class Story(NamedTuple):
    chances: list[float]  # the first seat's, after each round that both played
    gambles: list[Gambles]  # for each seat


def tell(endgame: Endgame, reviews: Sequence[Review], has_gambles: bool) -> Story:
    first, second = (review.card for review in reviews)
    rounds = min(len(first.rounds), len(second.rounds))
    chances = [chance_after(endgame, first, second, played) for played in range(1, rounds + 1)]
    if not has_gambles:
        return Story(chances, [{}, {}])
    return Story(chances, [_gambles(endgame, reviews[0], second), _gambles(endgame, reviews[1], first)])


def _gambles(endgame: Endgame, review: Review, opponent: Card) -> Gambles:
    return {
        each.number: gamble
        for each in review.decisions
        if not each.is_best and (gamble := good_gamble(endgame, each.card, each.move, each.best, opponent))
    }
