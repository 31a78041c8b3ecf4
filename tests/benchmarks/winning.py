"""Fits the curve of the chance to win, and checks the whole method on other duels than it was fitted to."""

import time
from random import Random

import numpy as np

from duels.rules.card import ROUNDS, Rules
from duels.rules.record import Record, RecordedSeat
from duels.solver.bots import play_cards
from duels.solver.outlook import expected_total
from duels.solver.review import review
from duels.solver.winning.curve import WEIGHTS, traits
from duels.solver.winning.endgame import LAST_ROUNDS, Endgame
from duels.solver.winning.story import tell
from tests.support.simulation import LOLA, PIP, brier_scores, duels, gain_from_gambles, tenths

RULES = {"3 jokers": Rules(), "no jokers": Rules(63, 0)}
EARLY = range(1, ROUNDS - LAST_ROUNDS)


def fit(table):
    """The likeliest weights for perfect players whose first rounds were played by Lola or by Pip."""
    played = [
        (Rules(), LOLA, 8000),
        (Rules(), PIP, 4000),
        (RULES["no jokers"], LOLA, 4000),
    ]
    rows = [
        (duel.outcome, expected_total(table, card) - expected_total(table, other), *traits(table, card, other))
        for rules, noise, count in played
        for duel in duels(table, count, f"fit {rules} {noise}", 0, EARLY, noise, rules)
        for rounds in range(duel.early, EARLY.stop)
        for card, other in [(duel.card.after(rounds), duel.other.after(rounds))]
    ]
    outcomes, leads, *columns = np.array(rows).T
    columns, weights = np.array(columns), np.array(WEIGHTS)
    for _ in range(20):  # Fisher's scoring
        logits = leads / np.exp(weights @ columns)
        chances, slopes = 1 / (1 + np.exp(-logits)), -logits * columns
        weights += np.linalg.solve(slopes * chances * (1 - chances) @ slopes.T, slopes @ (outcomes - chances))
    yield "fitted", tuple(weights.round(2).tolist())
    yield "in use", WEIGHTS


def cost(table):
    """The demo's duels repeat their cards, which suits the cache of endgames. These duels are all different."""
    rng, endgame, rules = Random(28), Endgame(table), Rules()
    seeds = [rng.randbytes(32) for _ in range(1000)]
    spent = []
    for seed, *both in zip(seeds, *(play_cards(table, rules, seeds, LOLA, rng) for _ in range(2)), strict=True):
        record = Record(rules, seed, tuple(RecordedSeat("", tuple(moves), None) for moves in both))
        started, reviews, reviewed = time.process_time(), review(table, record), time.process_time()
        tell(endgame, reviews, has_gambles=True)
        spent.append((reviewed - started, time.process_time() - reviewed))
    for name, part in ("the first 10 stories", spent[:10]), ("the last 500", spent[-500:]):
        reviewing, telling = 1000 * np.mean(part, axis=0)
        yield name, f"{telling:.1f} ms of CPU each, {telling / reviewing:.2f} times the review's {reviewing:.1f} ms"


def check(table):
    endgame = Endgame(table)
    for name, rules in RULES.items():
        own, expected, points = brier_scores(endgame, duels(table, 6000, f"Brier {name}", LOLA, rules=rules))
        yield f"Brier, {name}", f"{own:.4f}, against {expected:.4f} (target +0.003); the lead in points {points:.4f}"
    for name, rules in RULES.items():
        for bot, noise in ("Lola", LOLA), ("Pip", PIP):
            found = tenths(endgame, duels(table, 8000, f"tenths {name} {bot}", 0, EARLY, noise, rules))
            errors = " ".join(f"{100 * (outcome - chance):+.1f}" for chance, outcome in found)
            yield f"{bot}, {name}", f"each tenth is off by {errors} points (target 3)"
    gain, standard_error = gain_from_gambles(endgame, 3000, "gambles")
    yield "good gambles", f"{100 * gain:.1f} ± {100 * standard_error:.1f} points of win rate (target 2)"
