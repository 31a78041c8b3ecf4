"""Random legal cards."""

import random

from hypothesis import strategies as st

from duels.rules.card import Card, Rules
from duels.rules.moves import Close, Joker, Roll, Score
from duels.rules.record import fields_of

seeds = st.binary(min_size=32, max_size=32)
rules = st.builds(Rules, st.sampled_from([63, 64]), st.sampled_from([0, 3]))
randoms = st.integers(0, 2**32).map(random.Random)


def random_move(card, rng, closing=0.0):
    if card.started and rng.random() < closing:
        return Close()
    if not card.throws:
        return Roll()
    if card.rolls_left and rng.random() < 0.7:
        return Roll(tuple(sorted(rng.sample(card.dice, rng.randrange(5)))))
    joker = None
    if not card.rolls_left and card.jokers_left and rng.random() < 0.4:
        old = rng.choice(card.dice)
        joker = Joker(old, rng.choice([face for face in range(1, 7) if face != old]))
    return Score(rng.choice(card.open_boxes), joker)


def random_play(rules, seed, rng, *, start=(), until=lambda card: False, closing=0.0):
    """The moves and their card: those of `start`, then random ones until the card is done or `until`."""
    card, moves = Card(rules), list(start)
    for move in moves:
        card = card.play(move, seed)
    while not (card.done or until(card)):
        moves.append(random_move(card, rng, closing))
        card = card.play(moves[-1], seed)
    return moves, card


def as_json(record):
    seats = [
        {"player": each.player, "moves": list(map(str, each.moves)), "total": each.card.total} for each in record.seats
    ]
    return fields_of(record.rules, record.seed, seats)
