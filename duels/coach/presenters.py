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
    """One row of the habits page. Its figures are average points lost per card."""

    habit: Habit
    own: float
    peers: float | None
    trend: float | None  # the change from the earlier half of the cards to the later half


def habits_of(player: User) -> dict[str, Any]:
    dated = selectors.cards_of(player)
    if not dated:
        return {}
    cards = [lost for _at, lost in dated]
    peer_count, peer_cards = selectors.peers_of(player)
    rows = [
        HabitRow(
            habit,
            round(per_card(cards, habit), 1),  # rounded here, so that the rows shown add up to the total
            per_card(peer_cards, habit) if peer_cards else None,
            _trend(cards, habit),
        )
        for habit in Habit
    ]
    rows.sort(key=lambda row: (row.habit is Habit.OTHER, -row.own))
    page: dict[str, Any] = {"rows": rows, "cards": len(cards), "peers": peer_count}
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
    if len(cards) < _FEWEST_FOR_A_TREND:
        return None
    half = len(cards) // 2
    return round(per_card(cards[half:], habit) - per_card(cards[:half], habit), 1)


def question(puzzle: Puzzle, language: str) -> Fragments:
    card = puzzle.card
    fragments = column("own", in_full(card), language, dice=card.dice, playable=True)
    fragments |= column("other", in_full(Card(card.rules)), language)  # The opponent's column stays blank.
    return fragments | headings("own", None, language, is_viewer=True) | headings("other", None, language)


def verdict(puzzle: Puzzle, language: str) -> Fragments:
    """The fragments that grade the player's latest answer to a position."""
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
        # After a right answer, the page explains the original mistake instead.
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
