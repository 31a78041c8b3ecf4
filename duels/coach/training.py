"""Which position comes next, and when one comes back."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from duels import refusals, solution
from duels.bots import BOTS
from duels.coach.comparison import Comparison
from duels.coach.habits import Habit, habit_of
from duels.coach.models import Puzzle
from duels.coach.moves import compare, prospects_of
from duels.coach.studies import is_worth_drilling, puzzle_of
from duels.rules.card import Card, Rules
from duels.rules.dice import SEED_BYTES, new_seed
from duels.rules.errors import IllegalMove
from duels.rules.moves import Close, Roll, Score
from duels.solver.bots import choose
from duels.solver.review import judge
from duels.terms import Terms

# Until it comes back, by the right answers in a row. One more, and it is learnt.
INTERVALS = (timedelta(minutes=10), timedelta(days=2), timedelta(days=7))
_BOT = BOTS["pip"]  # who makes every kind of mistake
_MOST_CARDS = 30  # that it plays in search of one habit


def due_for(player: User) -> QuerySet[Puzzle]:
    return Puzzle.objects.filter(player=player, due_at__lte=timezone.now())


def next_for(player: User, habit: Habit | None = None) -> Puzzle:
    """Their own mistakes first: those that are due again, and then new ones, from the latest duel."""
    due = due_for(player).filter(habit=habit) if habit else due_for(player)
    own, of_bots = due.exclude(result=None), due.filter(result=None)
    return (
        own.filter(tries__gt=0).order_by("due_at").first()
        or own.order_by("-made_at", "-lost").first()
        or of_bots.order_by("due_at").first()
        or _from_a_bot(player, habit)
    )


def answer(puzzle: Puzzle, move: Roll | Score, tries_seen: int) -> Puzzle:
    """Returns it as saved. An answer that comes twice, or from two pages, counts once."""
    try:
        puzzle.card.play(move, bytes(SEED_BYTES))
    except IllegalMove as error:
        raise refusals.foul(error) from None
    now = timezone.now()
    changes: dict[str, object] = {"tries": tries_seen + 1, "answer": str(move)}
    if not judge(solution.values(), puzzle.card, move).is_best:
        changes |= {"streak": 0, "due_at": now + INTERVALS[0]}
    elif puzzle.due_at and puzzle.due_at <= now:  # Ahead of its time, a right answer proves nothing.
        streak = puzzle.streak + 1
        is_learnt = streak >= len(INTERVALS) or not (puzzle.result_id or puzzle.tries)
        changes |= {"streak": streak, "due_at": None if is_learnt else now + INTERVALS[streak]}
    if not Puzzle.objects.filter(pk=puzzle.pk, tries=tries_seen).update(**changes):
        return Puzzle.objects.get(pk=puzzle.pk)
    vars(puzzle).update(changes)
    return puzzle


def _from_a_bot(player: User, wanted: Habit | None) -> Puzzle:
    """On dice that are dealt for this alone, so no duel has them."""
    terms, rng, now = Terms.of(player.last_terms), Random(), timezone.now()
    jokers = Rules().jokers if wanted in (Habit.EARLY_JOKERS, Habit.HOARDING) else terms.jokers
    found: list[Comparison] = []
    cards = 0
    while not found:
        cards += 1
        mistakes = _mistakes_of_a_card(Rules(terms.bonus_from, jokers), rng)
        found = [each for each in mistakes if wanted in (None, habit_of(each)) or cards > _MOST_CARDS]
    mistake = rng.choice(found)
    Puzzle.objects.filter(player=player, result=None, due_at=None, made_at__lt=now - timedelta(days=1)).delete()
    puzzle = puzzle_of(mistake, habit_of(mistake), player.pk, now)
    puzzle.save()
    return puzzle


def _mistakes_of_a_card(rules: Rules, rng: Random) -> Iterator[Comparison]:
    seed, card = new_seed(), Card(rules)
    while not card.done:
        card = card.play(Roll(), seed)
        while card.throws:
            move = choose(prospects_of(card).outlook, card, _BOT.noise, rng)
            assert not isinstance(move, Close)
            if is_worth_drilling(comparison := compare(card, move)):
                yield comparison
            card = card.play(move, seed)
