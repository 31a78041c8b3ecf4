from typing import Any

from duels.coach.presenters.review_json import review_as_json
from duels.management.records import RecordCommand, printable
from duels.presenters.moves import describe, in_per_cent
from duels.reviews import solution
from duels.reviews.stories import tell_story
from duels.rules.record import Record
from duels.solver.review import Decision, review
from duels.solver.winning.gambles import Gamble


class Command(RecordCommand):
    help = "Check records of duels, and compare every decision in them with perfect play."

    def as_json(self, record: Record) -> dict[str, Any]:
        reviews = review(solution.values(), record)
        return review_as_json([seat.player for seat in record.seats], reviews, tell_story(record, reviews))

    def as_text(self, record: Record) -> str:
        lines = []
        reviews = review(solution.values(), record)
        story = tell_story(record, reviews)
        for seat, card, gambles in zip(record.seats, reviews, story.gambles, strict=True):
            sums = f"expected {card.expectation:.2f}, luck {card.luck:+.2f}, lost {card.lost:.2f}"
            lines.append(f"{printable(seat.player)[:40]}: {card.total} points ({sums})")
            losing = sorted((each for each in card.decisions if not each.is_best), key=lambda each: -each.lost)
            lines += [_line(each, gambles.get(each.number)) for each in losing] or ["  every move was the best"]
        if story.chances:
            chances = " ".join(map(in_per_cent, story.chances))
            lines.append(f"{printable(record.seats[0].player)[:40]}'s chance to win after each round: {chances}")
        lines.append("The best move has the highest expected score, which is not always the best chance to win.")
        return "\n".join(lines)


def _line(decision: Decision, gamble: Gamble | None) -> str:
    dice = " ".join(map(str, decision.card.dice)) or "no dice"
    played, best = (describe(decision.card, move) for move in (decision.move, decision.best))
    where = f"round {decision.round:2}, roll {decision.roll}"
    line = f"  {decision.rounded_loss:6.2f}  {where}, {dice}: {played}; best: {best}"
    if gamble is None:
        return line
    return f"{line}; a good gamble: it wins {in_per_cent(gamble.played)}, against {in_per_cent(gamble.best)}"
