"""A played card, split into what the dice gave and what the decisions cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from duels.rules.card import Card
from duels.rules.moves import Close, Move, Roll
from duels.rules.record import Record
from duels.solver.lattice import Values
from duels.solver.outlook import NEGLIGIBLE, Best, Outlook, expected_total, outlooks
from duels.solver.prospects import Prospects

# Two moves whose values differ by less than this count as about equal.
TOO_CLOSE = 0.1
# A player cannot be expected to tell the best move from one that loses no more than this.
ABOUT_AS_GOOD = 0.5


@dataclass(frozen=True, slots=True)
class Decision:
    """A move that had alternatives: any but the roll that opens a round."""

    number: int  # the move's number on its card, from 1
    card: Card  # the card before the move
    move: Move
    best: Move
    best_value: float
    lead: float  # of the best move over the second best
    lost: float
    luck: float  # the luck of the roll, if the move was one

    @property
    def round(self) -> int:
        return len(self.card.rounds) + 1

    @property
    def roll(self) -> int:
        return len(self.card.throws)

    @property
    def is_best(self) -> bool:
        return self.lost < NEGLIGIBLE

    @property
    def is_close_call(self) -> bool:
        """Whether the two best moves are so close that a person can only guess between them."""
        return self.lead <= ABOUT_AS_GOOD

    @property
    def is_closing(self) -> bool:
        return isinstance(self.move, Close)

    @property
    def is_good_enough(self) -> bool:
        """Whether it is too close to the best move to be shown as a mistake, or to be a wrong answer in training."""
        return self.lost <= ABOUT_AS_GOOD

    @property
    def rounded_loss(self) -> float:
        """The points lost as every page shows them. A mistake never shows as 0.00."""
        return 0.0 if self.is_best else max(0.01, round(round(self.lost, 4), 2))


@dataclass(frozen=True, slots=True)
class Review:
    """total = expectation + luck - lost"""

    expectation: float
    luck: float
    lost: float
    card: Card  # as it ended
    decisions: tuple[Decision, ...]

    @property
    def total(self) -> int:
        return self.card.total


def judge(table: Values, card: Card, move: Move, number: int = 0) -> Decision:
    """Grade one move, which is much cheaper than a review. The decision's luck is left at 0."""
    outlook = Prospects(table, card).outlook
    best = outlook.best(card)
    return Decision(number, card, move, *best, max(0.0, best.value - outlook.value(card, move)), 0.0)


def review(table: Values, *records: Record) -> list[Review]:
    """A review of each seat of each record, in order. One call for many records is cheaper than one for each."""
    seats = [(record, seat) for record in records for seat in record.seats]
    histories = [_history(record, seat.moves) for record, seat in seats]
    rounds = [[card for card in cards if not (card.throws or card.done)] for cards in histories]
    solved = iter(outlooks(table, [card for starts in rounds for card in starts]))
    return [
        _review_card(table, seat.moves, cards, [next(solved) for _ in starts])
        for (_, seat), cards, starts in zip(seats, histories, rounds, strict=True)
    ]


def _history(record: Record, moves: Sequence[Move]) -> list[Card]:
    return list(accumulate(moves, lambda card, move: card.play(move, record.seed), initial=Card(record.rules)))


def _review_card(table: Values, moves: Sequence[Move], cards: list[Card], by_round: list[Outlook]) -> Review:
    def best_at(card: Card) -> Best:
        if card.done or not card.throws:
            return Best(Roll(), card.total if card.done else expected_total(table, card))
        return by_round[len(card.rounds)].best(card)

    bests = [best_at(card) for card in cards]
    decisions, all_luck = [], 0.0
    for number, (card, move) in enumerate(zip(cards, moves, strict=False), 1):
        best, value_after = bests[number - 1], bests[number].value
        opens_round = isinstance(move, Roll) and not card.throws
        value = best.value if opens_round else by_round[len(card.rounds)].value(card, move)
        luck = value_after - value if isinstance(move, Roll) else 0.0
        all_luck += luck
        if not opens_round:
            decisions.append(Decision(number, card, move, *best, max(0.0, best.value - value), luck))
    return Review(
        expectation=bests[0].value,
        luck=all_luck,
        lost=sum(decision.lost for decision in decisions),
        card=cards[-1],
        decisions=tuple(decisions),
    )
