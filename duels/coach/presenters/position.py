"""A position on the table before and after its answer."""

from datetime import timedelta

from django.utils import timezone

from config.live.fragments import Fragments, render_fragment
from duels.coach.models import Puzzle
from duels.presenters.card import column, headings
from duels.reviews import solution
from duels.rules.card import Card
from duels.rules.dice import SEED_BYTES
from duels.rules.moves import Score, parse_move
from duels.rules.visibility import in_full
from duels.solver.review import Decision, judge


def question(puzzle: Puzzle, language: str) -> Fragments:
    card = puzzle.card
    fragments = column("own", in_full(card), language, dice=card.dice, playable=True)
    fragments |= column("other", in_full(Card(card.rules)), language)  # The opponent's column stays blank.
    return fragments | headings("own", None, language, is_viewer=True) | headings("other", None, language)


def verdict(puzzle: Puzzle, language: str) -> Fragments:
    """The fragments that grade the player's latest answer to a position."""
    decision, card = decision_in(puzzle, puzzle.answer), puzzle.card
    if isinstance(decision.move, Score):
        fragments = column("own", in_full(card.play(decision.move, bytes(SEED_BYTES))), language)
    else:
        fragments = column("own", in_full(card), language, dice=card.dice)
    now, is_right = timezone.now(), decision.is_good_enough
    wait = puzzle.due_at and max(puzzle.due_at - now, timedelta(minutes=1))
    fragments["verdict"] = render_fragment(
        "coach/verdict.html",
        language,
        decision=decision,
        # After a right answer, the page explains the original mistake instead.
        mistake=decision_in(puzzle, puzzle.move) if is_right else decision,
        is_right=is_right,
        by_a_bot=is_right and not puzzle.result_id,
        is_due=bool(puzzle.due_at and puzzle.due_at <= now),
        days=wait and round(wait / timedelta(days=1)),
        hours=round(wait / timedelta(hours=1)) if wait else 0,
        minutes=wait and round(wait / timedelta(minutes=1)),
    )
    return fragments


def decision_in(puzzle: Puzzle, move: str) -> Decision:
    return judge(solution.values(), puzzle.card, parse_move(move))
