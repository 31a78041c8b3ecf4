from typing import Any

from duels import solution
from duels.management.records import RecordCommand, printable
from duels.presenters.review import describe
from duels.rules.record import Record
from duels.solver.review import Decision, review


class Command(RecordCommand):
    help = "Check records of duels, and compare every decision in them with perfect play."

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
    best, lost = (decision.move, 0.0) if decision.is_best else (decision.best, round(decision.lost, 4))
    return where | {"move": str(decision.move), "best": str(best), "lost": lost}


def _line(decision: Decision) -> str:
    dice = " ".join(map(str, decision.card.dice)) or "no dice"
    played, best = (describe(decision.card, move) for move in (decision.move, decision.best))
    where = f"round {decision.round:2}, roll {decision.roll}"
    return f"  {decision.lost:6.2f}  {where}, {dice}: {played}; best: {best}"
