"""Many duels between bots, for checking the chance to win and the good gambles against what then happens."""

from random import Random
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from duels.rules.card import ROUNDS, Card, Rules
from duels.rules.moves import Roll
from duels.services.bots import BOTS
from duels.solver.bots import choose
from duels.solver.outlook import NEGLIGIBLE, expected_total, outlooks
from duels.solver.winning.chance import chance_after
from duels.solver.winning.endgame import LAST_ROUNDS
from duels.solver.winning.gambles import good_gamble

LOLA, PIP = BOTS["lola"].noise, BOTS["pip"].noise
_AT_ONCE = 500
_normal_curve = np.vectorize(NormalDist().cdf)


class Played(NamedTuple):
    seed: bytes
    early: int  # the number of rounds that were played with the early noise
    card: Card
    other: Card

    @property
    def outcome(self):
        return (np.sign(self.card.total - self.other.total) + 1) / 2


def duels(table, count, label, noise, early=(0,), early_noise=LOLA, rules=None):
    """Each duel's first rounds, as many as a number drawn from `early`, are played with `early_noise`."""
    rng = Random(label)
    for first in range(0, count, _AT_ONCE):
        size = min(_AT_ONCE, count - first)
        seeds, early_rounds = [rng.randbytes(32) for _ in range(size)], rng.choices(early, k=size)
        cards = [Card(rules or Rules())] * (2 * size)
        for played in range(ROUNDS):
            noises = [early_noise if played < rounds else noise for rounds in early_rounds]
            seats = zip(outlooks(table, cards), cards, seeds * 2, noises * 2, strict=True)
            cards = [_play_round(*seat, rng) for seat in seats]
        yield from map(Played, seeds, early_rounds, cards[:size], cards[size:])


def play_on(table, cards, seeds, rng):
    """The same cards, played perfectly to the end."""
    while not cards[0].done:
        cards = [_play_round(*seat, 0, rng) for seat in zip(outlooks(table, cards), cards, seeds, strict=True)]
    return cards


def _play_round(outlook, before, seed, noise, rng):
    card = before
    while len(card.rounds) == len(before.rounds):
        card = card.play(choose(outlook, card, noise, rng), seed)
    return card


def brier_scores(endgame, played):
    """Over rounds 1 to 12: of the chance to win, and of curves fitted to the leads in expected score and in points."""
    rows = [
        [(chance_after(endgame, *each[2:], n), *_leads(endgame.table, each, n), each.outcome) for n in range(1, ROUNDS)]
        for each in played
    ]
    chances, expected, points, outcomes = np.array(rows).T
    fitted = (np.mean(list(map(_brier_of_fitted_curve, leads, outcomes))) for leads in (expected, points))
    return np.mean((chances - outcomes) ** 2), *fitted


def _leads(table, duel, rounds):
    card, other = duel.card.after(rounds), duel.other.after(rounds)
    return expected_total(table, card) - expected_total(table, other), card.total - other.total


def _brier_of_fitted_curve(leads, outcomes):
    """The Brier score of the normal curve that fits these very duels best."""
    return min(np.mean((_normal_curve(leads / spread) - outcomes) ** 2) for spread in np.geomspace(8, 200, 40))


def tenths(endgame, played):
    """For each tenth of the range: the mean prediction and the mean outcome, from the last early round to round 12."""
    rows = [(chance_after(endgame, *each[2:], n), each.outcome) for each in played for n in range(each.early, ROUNDS)]
    chances, outcomes = np.array(rows).T
    tenth = np.minimum(chances * 10, 9).astype(int)
    return [(chances[tenth == n].mean(), outcomes[tenth == n].mean()) for n in range(10)]


def gain_from_gambles(endgame, count, label):
    """The win rate that a perfect player gains by taking good gambles in the last rounds, and its standard error."""
    played = duels(endgame.table, count, label, 0, early=[ROUNDS - LAST_ROUNDS])
    gains = [_with_gambles(endgame, duel).outcome - duel.outcome for duel in played]
    return np.mean(gains), np.std(gains) / count**0.5


def _with_gambles(endgame, duel):
    """The same duel, but after the early rounds the first player takes the best good gamble whenever there is one."""
    card = duel.card.after(duel.early)
    while not card.done:
        if not card.throws:
            (outlook,) = outlooks(endgame.table, [card])
            card = card.play(Roll(), duel.seed)
        best, most, _lead = outlook.best(card)
        losing = [move for move, value in outlook.options(card).items() if value < most - NEGLIGIBLE]
        chances = {move: it.played for move in losing if (it := good_gamble(endgame, card, move, best, duel.other))}
        card = card.play(max(chances, key=chances.get, default=best), duel.seed)
    return duel._replace(card=card)
