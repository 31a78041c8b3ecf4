"""Cards with a planted habit, and duels against bots on known dice."""

import hashlib
from functools import cache
from random import Random
from unittest.mock import patch

from duels.coach.analysis.habits import Habit
from duels.coach.services import starting_strength, studies
from duels.models import Duel
from duels.reviews import cards as reviews
from duels.reviews import solution
from duels.rules.card import Card, Rules
from duels.rules.moves import Roll, parse_move
from duels.rules.scoring import UPPER_BOXES, Box, score
from duels.services.bots import BOTS, Bot
from duels.solver.bots import play_cards
from duels.solver.outlook import outlooks
from lobby.services import bots
from tests.support.duels import EXAMPLE, PLAIN, moves, table

EXAMPLE_SEED = bytes.fromhex(EXAMPLE["seed"])
GAMBLED, THE_GAMBLE = 40, 38  # a number for `between_bots`, and the move on the host's card that loses 9 points


def seed(number):
    return hashlib.sha256(str(number).encode()).digest()


def _is_a_run(keep):
    return len(keep) >= 3 and len(set(keep)) == len(keep) and max(keep) - min(keep) <= 4


def _leaning(habit, card, move):
    """How much a player with this habit overrates a move. It knows nothing of how the coach sorts mistakes."""
    if isinstance(move, Roll):
        wants_a_straight = {Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT} & set(card.open_boxes)
        return 8 if habit is Habit.STRAIGHTS and wants_a_straight and _is_a_run(move.keep) else 0
    points = score(move.box, card.dice_with(move.joker))
    return {
        Habit.EARLY_JOKERS: 15 * bool(move.joker),
        Habit.HOARDING: -40 * bool(move.joker),
        Habit.CHANCE: 12 * (move.box is Box.CHANCE),
        Habit.STRIKES: 22 * (not card.rolls_left and not points and move.box not in UPPER_BOXES),
        Habit.STOPPING: 7 * (card.rolls_left > 0 and points > 0 and move.box is not Box.CHANCE),
    }.get(habit, 0)


def with_habit(habit, dice, noise=1.3):
    """The moves of a strong bot that has one habit. One that neglects the bonus plays as if there were none."""
    card, played, rng = Card(Rules()), [], Random(dice)
    while not card.done:
        move = Roll()
        if card.throws:
            seen = Card(Rules(bonus_from=0), card.rounds, card.throws) if habit is Habit.BONUS else card
            if len(card.throws) == 1:
                (outlook,) = outlooks(solution.values(), [seen])
            options = outlook.options(seen)
            move = max(options, key=lambda each: options[each] + _leaning(habit, card, each) + rng.gauss(0, noise))
        played.append(str(move))
        card = card.play(move, dice)
    return played


@cache
def _bots_card(dice, noise):
    return play_cards(solution.values(), Rules(), [dice], noise, Random(dice))[0]


def perfect(dice=EXAMPLE_SEED, noise=0):
    return [str(move) for move in _bots_card(dice, noise)]


def against_a_bot(player, played=(), dice=EXAMPLE_SEED, as_practice=False):
    # The bot's card is replaced below, so it gets one that is legal on any dice and costs the solver nothing.
    with patch.object(Bot, "play", return_value=[parse_move(move) for move in PLAIN]):
        duel = bots.start(player, BOTS["ada"], as_practice)
    Duel.objects.filter(pk=duel.pk).update(seed=dice.hex(), guest_moves=",".join(perfect(dice)))
    return moves(duel, player, *played)


def practice(player, *played):
    return against_a_bot(player, played, as_practice=True)


def catch_up():
    """What the jobs do within a second or two."""
    while reviews.backlog().exists():
        reviews.review_backlog()
    studies.study(studies.backlog())
    while starting_strength.backlog().exists():
        starting_strength.enter_due_cards()


def between_bots(host, guest, number, noises=(2.75, 1.3), **terms):
    """A finished duel between two players who play like bots. On the dice of `GAMBLED`, the host gambles well."""
    duel = table(host, guest, **terms)
    Duel.objects.filter(pk=duel.pk).update(seed=seed(number).hex())
    for player, noise in zip((host, guest), noises, strict=True):
        duel = moves(duel, player, *perfect(seed(number), noise))
    return duel
