from typing import Any

from django.utils import translation

from duels.coach.analysis.sentences import explain
from duels.management.records import RecordCommand, printable
from duels.presenters.review import describe
from duels.reviews import solution
from duels.rules.record import Record
from duels.solver.review import Decision, review


class Command(RecordCommand):
    help = "Check records of duels, and compare every decision in them with perfect play."

    @translation.override("en")
    def as_json(self, record: Record) -> dict[str, Any]:
        summary = super().as_json(record)
        for seat, card in zip(summary["seats"], review(solution.values(), record), strict=True):
            seat |= {"lost": round(card.lost, 4), "luck": round(card.luck, 4)}
            seat["decisions"] = [_as_json(decision) for decision in card.decisions]
        return summary

    def as_text(self, record: Record) -> str:
        lines = []
        for seat, card in zip(record.seats, review(solution.values(), record), strict=True):
            sums = f"expected {card.expectation:.2f}, luck {card.luck:+.2f}, lost {card.lost:.2f}"
            lines.append(f"{printable(seat.player)[:40]}: {card.total} points ({sums})")
            mistakes = sorted((each for each in card.decisions if not each.is_best), key=lambda each: -each.lost)
            lines += [_line(mistake) for mistake in mistakes] or ["  every move was the best"]
        lines.append("The best move has the highest expected score, which is not always the best chance to win.")
        return "\n".join(lines)


def _as_json(decision: Decision) -> dict[str, Any]:
    where = {"number": decision.number, "round": decision.round, "roll": decision.roll, "dice": decision.card.dice}
    move = str(decision.move)
    if decision.is_best:
        return where | {"move": move, "best": move, "lost": 0.0}
    why, chances = explain(decision)
    odds = [
        {"box": each.box, "move": round(each.played, 6), "best": round(each.best, 6), "joker": each.with_joker}
        for each in chances
    ]
    return where | {"move": move, "best": str(decision.best), "lost": round(decision.lost, 4), "why": why, "odds": odds}


def _line(decision: Decision) -> str:
    dice = " ".join(map(str, decision.card.dice)) or "no dice"
    played, best = (describe(decision.card, move) for move in (decision.move, decision.best))
    where = f"round {decision.round:2}, roll {decision.roll}"
    return f"  {decision.rounded_loss:6.2f}  {where}, {dice}: {played}; best: {best}"
