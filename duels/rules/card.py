"""One player's card, and the rules that a move must obey. `Card.play` is where a move is checked against them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from duels.rules.dice import DICE, Dice, deal
from duels.rules.errors import BrokenRule, IllegalMove
from duels.rules.moves import Close, Joker, Move, Roll, Score
from duels.rules.scoring import BONUS, BOXES, UPPER_BOXES, Box, score

ROUNDS = len(BOXES)
ROLLS = 3
BONUS_CHOICES = (64, 63)
JOKER_CHOICES = (3, 0)


@dataclass(frozen=True, slots=True)
class Rules:
    bonus_from: int = BONUS_CHOICES[0]
    jokers: int = JOKER_CHOICES[0]


@dataclass(frozen=True, slots=True)
class Throw:
    """The dice after a roll. Kept dice stay in their places."""

    dice: Dice
    kept: tuple[bool, ...]

    @property
    def with_kept(self) -> tuple[tuple[int, bool], ...]:
        return tuple(zip(self.dice, self.kept, strict=True))


@dataclass(frozen=True, slots=True)
class Round:
    throws: tuple[Throw, ...]
    box: Box
    points: int
    joker: Joker | None


@dataclass(frozen=True)
class Card:
    """What has been played so far. It holds no seed, so it says nothing of the dice to come."""

    rules: Rules
    rounds: tuple[Round, ...] = ()
    throws: tuple[Throw, ...] = ()  # the throws of the current round
    closed: bool = False

    @property
    def started(self) -> bool:
        return bool(self.rounds or self.throws)

    @property
    def done(self) -> bool:
        return self.closed or len(self.rounds) == ROUNDS

    @property
    def dice(self) -> Dice:
        return self.throws[-1].dice if self.throws else ()

    @property
    def rolls_left(self) -> int:
        return ROLLS - len(self.throws)

    @cached_property
    def jokers_left(self) -> int:
        return self.rules.jokers - len([played for played in self.rounds if played.joker])

    @cached_property
    def points(self) -> dict[Box, int]:
        """The filled boxes. Closing a card strikes all that were open."""
        struck = dict.fromkeys(BOXES, 0) if self.closed else {}
        return struck | {played.box: played.points for played in self.rounds}

    @cached_property
    def open_boxes(self) -> tuple[Box, ...]:
        filled = self.points
        return tuple([box for box in BOXES if box not in filled])

    @cached_property
    def upper_points(self) -> int:
        return sum(self.points.get(box, 0) for box in UPPER_BOXES)

    @cached_property
    def bonus_needs(self) -> int:
        """The upper points still missing for the bonus."""
        return max(0, self.rules.bonus_from - self.upper_points)

    @property
    def bonus(self) -> int:
        return 0 if self.bonus_needs else BONUS

    @property
    def missed_bonus(self) -> bool:
        return not self.bonus and all(box in self.points for box in UPPER_BOXES)

    @cached_property
    def total(self) -> int:
        return sum(self.points.values()) + self.bonus

    def after(self, rounds: int) -> "Card":
        """The card as it was after its first rounds."""
        return Card(self.rules, self.rounds[:rounds])

    def dice_with(self, joker: Joker | None) -> Dice:
        """The dice that would be scored, with one of them turned if a joker is played. It checks the joker's rules."""
        if not self.throws:
            raise IllegalMove(BrokenRule.NOT_ROLLED)
        if joker is None:
            return self.dice
        if not self.jokers_left:
            raise IllegalMove(BrokenRule.NO_JOKERS_LEFT)
        if self.rolls_left:
            raise IllegalMove(BrokenRule.JOKER_TOO_EARLY)
        if joker.old not in self.dice:
            raise IllegalMove(BrokenRule.NO_SUCH_DICE)
        if joker.new == joker.old:
            raise IllegalMove(BrokenRule.JOKER_CHANGES_NOTHING)
        return turned(self.dice, joker)

    def play(self, move: Move, seed: bytes) -> "Card":
        """The card after this move. Raises `IllegalMove` if the move breaks a rule."""
        if self.done:
            raise IllegalMove(BrokenRule.CARD_DONE)
        match move:
            case Roll(keep):
                return self._roll(keep, seed)
            case Score(box, joker):
                return self._score(box, joker)
            case Close():
                return self._close()

    def _roll(self, keep: Dice, seed: bytes) -> "Card":
        if not self.rolls_left:
            raise IllegalMove(BrokenRule.NO_ROLLS_LEFT)
        if len(keep) >= DICE:
            raise IllegalMove(BrokenRule.NO_FREE_DIE)
        kept = self._places_of(keep)
        fresh = iter(deal(seed, len(self.rounds) + 1, len(self.throws) + 1))
        before = self.dice
        dice = tuple([before[place] if kept[place] else next(fresh) for place in range(DICE)])
        rolled = Card(self.rules, self.rounds, (*self.throws, Throw(dice, kept)))
        vars(rolled).update(vars(self), throws=rolled.throws)  # A roll fills no box, so cached sums carry over.
        return rolled

    def _places_of(self, keep: Dice) -> tuple[bool, ...]:
        """For each of the five dice, whether it is kept. `keep` names only their faces."""
        if not keep:
            return (False,) * DICE
        if not self.throws:
            raise IllegalMove(BrokenRule.NOT_ROLLED)
        last, wanted, kept = self.throws[-1], list(keep), [False] * DICE
        # Of two dice with the same face, the one that was kept before stays kept.
        for place in sorted(range(DICE), key=last.kept.__getitem__, reverse=True):
            if last.dice[place] in wanted:
                wanted.remove(last.dice[place])
                kept[place] = True
        if wanted:
            raise IllegalMove(BrokenRule.NO_SUCH_DICE)
        return tuple(kept)

    def _score(self, box: Box, joker: Joker | None) -> "Card":
        dice = self.dice_with(joker)
        if box in self.points:
            raise IllegalMove(BrokenRule.BOX_TAKEN)
        return Card(self.rules, (*self.rounds, Round(self.throws, box, score(box, dice), joker)))

    def _close(self) -> "Card":
        if not self.started:
            raise IllegalMove(BrokenRule.NOT_STARTED)
        return Card(self.rules, self.rounds, self.throws, closed=True)


def turned(dice: Dice, joker: Joker) -> Dice:
    place = dice.index(joker.old)
    return (*dice[:place], joker.new, *dice[place + 1 :])


def play_all(rules: Rules, seed: bytes, moves: Iterable[Move]) -> Card:
    card = Card(rules)
    for move in moves:
        card = card.play(move, seed)
    return card
