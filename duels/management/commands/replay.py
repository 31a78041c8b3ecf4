from collections.abc import Iterable

from duels.management.records import RecordCommand, printable
from duels.rules.card import Card
from duels.rules.record import Record
from duels.rules.scoring import LOWER_BOXES, UPPER_BOXES, Box


class Command(RecordCommand):
    help = "Check records of duels (the commitment, every move, the totals) and print their cards."

    def as_text(self, record: Record) -> str:
        names = [printable(seat.player)[:20] for seat in record.seats]
        cards = [seat.card for seat in record.seats]
        width = max(5, *map(len, names)) + 2

        def line(label: str, cells: Iterable[object]) -> str:
            return f"{label:<16}" + "".join(f"{cell:>{width}}" for cell in cells)

        def boxes(section: tuple[Box, ...]) -> list[str]:
            return [line(box, (_cell(card, box) for card in cards)) for box in section]

        return "\n".join(
            [
                line("", names),
                *boxes(UPPER_BOXES),
                line(f"bonus from {record.rules.bonus_from}", (card.bonus for card in cards)),
                *boxes(LOWER_BOXES),
                line("total", (card.total for card in cards)),
                "X: struck, *: with a joker",
            ]
        )


def _cell(card: Card, box: Box) -> str:
    with_joker = any(played.box is box and played.joker for played in card.rounds)
    return f"{'*' if with_joker else ''}{card.points[box] or 'X'}"
