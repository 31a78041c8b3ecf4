"""A duel's review as JSON, for `manage.py review --json` and for the API."""

from collections.abc import Sequence
from typing import Any

from django.utils import translation

from duels.coach.analysis.sentences import explain
from duels.solver.review import Decision, Review
from duels.solver.winning.gambles import Gamble
from duels.solver.winning.story import Story


@translation.override("en")
def review_as_json(names: Sequence[str], reviews: Sequence[Review], story: Story) -> dict[str, Any]:
    seats = [
        {
            "player": name,
            "total": card.total,
            "lost": round(card.lost, 4),
            "luck": round(card.luck, 4),
            "decisions": [_as_json(each) | _gamble_as_json(gambles.get(each.number)) for each in card.decisions],
        }
        for name, card, gambles in zip(names, reviews, story.gambles, strict=True)
    ]
    return {"seats": seats, "win_chances": story.chances}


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


def _gamble_as_json(gamble: Gamble | None) -> dict[str, Any]:
    return {"gamble": True, "win_chance": {"move": gamble.played, "best": gamble.best}} if gamble else {}
