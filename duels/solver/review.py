"""A played card, split into what the dice gave and what the decisions cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from duels.rules.card import ROUNDS, Card
from duels.rules.moves import Move, Roll
from duels.rules.record import Record
from duels.solver.lattice import Values
from duels.solver.outlook import Outlook, expected_total, outlooks
from duels.solver.prospects import Prospects

# Smaller differences are rounding in the table.
NEGLIGIBLE = 0.001
# Two moves whose values differ by less than this count as about equal.
TOO_CLOSE = 0.1


@dataclass(frozen=True, slots=True)
class Decision:
    """A move that had alternatives: any but the roll that opens a round."""

    number: int  # the move's number on its card, from 1
    card: Card  # the card before the move
    move: Move
    best: Move
    best_value: float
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
    def rounded_loss(self) -> float:
        """The points lost as every page shows them. A mistake never shows as 0.00."""
        return 0.0 if self.is_best else max(0.01, round(round(self.lost, 4), 2))


@dataclass(frozen=True, slots=True)
class Review:
    """total = expectation + luck - lost"""

    expectation: float
    luck: float
    lost: float
    total: int
    decisions: tuple[Decision, ...]
    by_round: tuple[float, ...]  # the expected total at the start, and after each round


def judge(table: Values, card: Card, move: Move, number: int = 0) -> Decision:
    """Grade one move, which is much cheaper than a review. The decision's luck is left at 0."""
    outlook = Prospects(table, card).outlook
    best, best_value = outlook.best(card)
    return Decision(number, card, move, best, best_value, max(0.0, best_value - outlook.value(card, move)), 0.0)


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
    def best_at(card: Card) -> tuple[Move, float]:
        if card.done or not card.throws:
            return Roll(), card.total if card.done else expected_total(table, card)
        return by_round[len(card.rounds)].best(card)

    bests = [best_at(card) for card in cards]
    decisions, all_luck = [], 0.0
    for number, (card, move) in enumerate(zip(cards, moves, strict=False), 1):
        (best, best_value), (_, value_after) = bests[number - 1], bests[number]
        opens_round = isinstance(move, Roll) and not card.throws
        value = best_value if opens_round else by_round[len(card.rounds)].value(card, move)
        luck = value_after - value if isinstance(move, Roll) else 0.0
        all_luck += luck
        if not opens_round:
            decisions.append(Decision(number, card, move, best, best_value, max(0.0, best_value - value), luck))
    expected = [value for card, (_, value) in zip(cards, bests, strict=True) if card.done or not card.throws]
    return Review(
        expectation=expected[0],
        luck=all_luck,
        lost=sum(decision.lost for decision in decisions),
        total=cards[-1].total,
        decisions=tuple(decisions),
        by_round=tuple(expected + expected[-1:] * (ROUNDS + 1 - len(expected))),
    )
