"""Whether a player is improving, and the habit that they have most to gain from."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from duels.coach import selectors
from duels.coach.analysis.habits import ADVICE, Habit
from duels.coach.analysis.improvement import COMPARED, FEWEST, improvement, smoothed
from duels.coach.presenters.position import decision_in
from duels.coach.selectors import per_card
from duels.presenters.charts import chart, date_span


class Period(models.TextChoices):
    LATEST = "latest", _("Last 40")
    MONTH = "month", _("Month")
    YEAR = "year", _("Year")
    ALL = "all", _("All")


_LENGTHS = {Period.MONTH: timedelta(days=30), Period.YEAR: timedelta(days=365)}


class HabitRow(NamedTuple):
    """Its figures are the points lost on an average card, rounded as the page shows them."""

    habit: Habit
    own: float
    peers: float | None

    @property
    def behind(self) -> float:
        """Without peers, the player is compared with perfect play."""
        return round(self.own - (self.peers or 0), 1)


def progress_of(player: User, period: Period) -> dict[str, Any]:
    latest = selectors.points_lost(player, most=2 * COMPARED)
    since = timezone.now() - _LENGTHS[period] if period in _LENGTHS else None
    charted = latest if period is Period.LATEST else selectors.points_lost(player, since=since)
    window, averages = smoothed([lost for _at, lost in charted])
    return {
        "cards": len(latest),
        "cards_to_go": 2 * FEWEST - len(latest),
        "improvement": improvement([lost for _at, lost in latest]),
        "period": period,
        "periods": list(Period),
        "chart": chart(averages, from_zero=True),  # A narrower scale would make noise look like a trend.
        "dates": date_span([at for at, _lost in charted]),
        "window": window,
    }


def habits_of(player: User) -> dict[str, Any]:
    dated = selectors.cards_of(player)
    if not dated:
        return {}
    cards = [lost for _at, lost in dated]
    peer_count, peer_cards = selectors.peers_of(player)
    rows = [
        HabitRow(habit, round(per_card(cards, habit), 1), round(per_card(peer_cards, habit), 1) if peer_cards else None)
        for habit in Habit
    ]
    rows.sort(key=lambda row: (row.habit is Habit.OTHER, -row.behind))
    page: dict[str, Any] = {"rows": rows, "cards": len(cards), "peers": peer_count}
    page["longest"] = max(1.0, *(max(row.own, row.peers or 0) for row in rows))
    if (named := rows[0]).behind <= 0:
        return page
    examples = selectors.examples_of(player, named.habit, since=dated[0][0])
    return page | {
        "named": named,
        "advice": ADVICE[named.habit],
        "examples": [(puzzle, decision_in(puzzle, puzzle.move)) for puzzle in examples],
    }
