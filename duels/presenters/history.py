from datetime import datetime
from typing import NamedTuple

from accounts.players.badges import Badge
from duels.models import Outcome, Result


class ResultRow(NamedTuple):
    """A row in a list of one player's past duels. It is a plain value, so that its HTML can be cached."""

    duel_id: str
    opponent: Badge | None
    outcome: Outcome
    total: int
    opponent_total: int | None
    change: int | None
    annulled: bool
    ended_at: datetime

    @classmethod
    def of(cls, result: Result) -> "ResultRow":
        return cls(
            duel_id=result.duel_id,
            opponent=Badge.of(result.opponent) if result.opponent else None,
            outcome=Outcome(result.outcome),
            total=result.total,
            opponent_total=result.opponent_total,
            change=result.change,
            annulled=result.annulled,
            ended_at=result.ended_at,
        )
