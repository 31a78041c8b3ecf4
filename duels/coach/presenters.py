"""The habits page, and a position on the table before and after its answer."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from accounts.models import User
from config.live.fragments import Fragments, render_fragment
from duels.coach import selectors
from duels.coach.analysis.habits import ADVICE, Habit
from duels.coach.models import Puzzle
from duels.coach.selectors import Lost, per_card
from duels.presenters.card import column, headings
from duels.presenters.charts import chart, date_span
from duels.reviews import solution
from duels.rules.card import Card
from duels.rules.dice import SEED_BYTES
from duels.rules.moves import Score, parse_move
from duels.rules.visibility import in_full
from duels.solver.review import Decision, judge

_SMOOTHED_OVER = 5  # cards
_FEWEST_FOR_A_TREND = 6


class HabitRow(NamedTuple):
    """In points lost for each card."""

    habit: Habit
    own: float
    peers: float | None
    trend: float | None  # from the earlier half of the cards to the later


def habits_of(player: User) -> dict[str, Any]:
    dated = selectors.cards_of(player)
    if not dated:
        return {}
    cards, peers = [lost for _at, lost in dated], selectors.peers_of(player)
    rows = [
        HabitRow(
            habit,
            round(per_card(cards, habit), 1),  # as it is shown, so that the rows add up to their total
            per_card(peers.cards, habit) if peers.cards else None,
            _trend(cards, habit),
        )
        for habit in Habit
    ]
    rows.sort(key=lambda row: (row.habit is Habit.OTHER, -row.own))
    page: dict[str, Any] = {"rows": rows, "cards": len(cards), "peers": peers.players}
    page["total"] = sum(row.own for row in rows)
    page["longest"] = max(1.0, *(max(row.own, row.peers or 0) for row in rows))
    if (costliest := next((row for row in rows if row.own), None)) is None:
        return page
    examples = selectors.examples_of(player, costliest.habit, since=dated[0][0])
    recent = (cards[max(0, end - _SMOOTHED_OVER) : end] for end in range(1, len(cards) + 1))
    return page | {
        "costliest": costliest,
        "advice": ADVICE[costliest.habit],
        "examples": [(puzzle, _decision(puzzle, puzzle.move)) for puzzle in examples],
        "chart": chart([per_card(each, costliest.habit) for each in recent]),
        "dates": date_span([at for at, _lost in dated]),
        "smoothed_over": _SMOOTHED_OVER,
    }


def _trend(cards: Sequence[Lost], habit: Habit) -> float | None:
    half = len(cards) // 2
    return (
        round(per_card(cards[half:], habit) - per_card(cards[:half], habit), 1)
        if len(cards) >= _FEWEST_FOR_A_TREND
        else None
    )


def question(puzzle: Puzzle, language: str) -> Fragments:
    card = puzzle.card
    fragments = column("own", in_full(card), language, dice=card.dice, playable=True)
    return fragments | headings("own", None, language, is_viewer=True) | _blank_column(card, language)


def verdict(puzzle: Puzzle, language: str) -> Fragments:
    """On its latest answer."""
    decision, card = _decision(puzzle, puzzle.answer), puzzle.card
    if isinstance(decision.move, Score):
        fragments = column("own", in_full(card.play(decision.move, bytes(SEED_BYTES))), language)
    else:
        fragments = column("own", in_full(card), language, dice=card.dice)
    now = timezone.now()
    wait = puzzle.due_at and max(puzzle.due_at - now, timedelta(minutes=1))
    fragments["verdict"] = render_fragment(
        "coach/verdict.html",
        language,
        decision=decision,
        # A right answer is explained against the move that was made in its place.
        mistake=_decision(puzzle, puzzle.move) if decision.is_best else decision,
        in_a_duel=decision.is_best,
        by_a_bot=decision.is_best and not puzzle.result_id,
        is_due=bool(puzzle.due_at and puzzle.due_at <= now),
        days=wait and round(wait / timedelta(days=1)),
        hours=round(wait / timedelta(hours=1)) if wait else 0,
        minutes=wait and round(wait / timedelta(minutes=1)),
    )
    return fragments


def _decision(puzzle: Puzzle, move: str) -> Decision:
    return judge(solution.values(), puzzle.card, parse_move(move))


def _blank_column(card: Card, language: str) -> Fragments:
    return column("other", in_full(Card(card.rules)), language) | headings("other", None, language)
