"""Chooses the next training position, records answers, and schedules when a position is repeated."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import count
from random import Random

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from config.db.transactions import retried_transaction
from config.web import limits
from config.web.refusals import Refusal
from duels.coach.analysis.comparison import Comparison
from duels.coach.analysis.habits import Habit, habit_of
from duels.coach.analysis.moves import compare, prospects_of
from duels.coach.models import Puzzle
from duels.coach.services import studies
from duels.reviews import solution
from duels.reviews.cards import card_for
from duels.rules.card import ROUNDS, Card, Rules
from duels.rules.dice import SEED_BYTES, new_seed
from duels.rules.errors import IllegalMove
from duels.rules.moves import Close, Roll, Score
from duels.selectors.duels import with_players
from duels.services import refusals
from duels.services.bots import BOTS
from duels.solver.bots import choose
from duels.solver.review import judge
from duels.solver.winning.endgame import LAST_ROUNDS

# How long until a position is repeated, after 0, 1 and 2 right answers in a row. After 3 it is learnt.
INTERVALS = (timedelta(minutes=10), timedelta(days=2), timedelta(days=7))
_BOT = BOTS["pip"]  # This bot makes every kind of mistake.
_MOST_CARDS = 30  # If the bot shows the wanted habit on none of this many cards, any mistake will do.


def due_for(player: User) -> QuerySet[Puzzle]:
    """A late position waits while its card's study is outdated, because its move may turn out to be a good gamble."""
    is_late = Q(**{f"position__boxes__{ROUNDS - LAST_ROUNDS - 1}__isnull": False})  # by the boxes filled
    due = Puzzle.objects.filter(player=player, due_at__lte=timezone.now())
    return due.exclude(is_late, result__study__is_outdated=True)


def next_for(player: User, habit: Habit | None = None) -> Puzzle:
    """Repeats come first, starting with wrong answers. Next come the player's new mistakes, and then a bot's."""
    due = due_for(player).filter(habit=habit) if habit else due_for(player)
    return (
        due.filter(tries__gt=0).order_by("streak", "due_at").first()
        or due.exclude(result=None).order_by("-due_at", "-lost").first()
        or due.order_by("due_at").first()
        or _from_a_bot(player, habit)
    )


def add_mistake(player: User, duel_id: str, number: int) -> bool:
    """Puts one move of the player's finished card into their training, if it is a mistake. Returns whether it is in."""
    studies.study(studies.backlog().filter(player=player, duel=duel_id))
    if (result := player.results.filter(duel=duel_id, study__is_outdated=False).first()) is None:
        return False
    card = card_for(with_players().get(pk=duel_id), result)
    mistake = next((each for each in card.review.decisions if each.number == number), None) if card else None
    if not (card and mistake) or mistake.is_good_enough or number in card.gambles or isinstance(mistake.move, Close):
        return False
    puzzle = studies.puzzle_of(
        compare(mistake.card, mistake.move), player.pk, result.ended_at, result=result, number=number
    )
    # A position that is waiting for its next turn keeps its place. Any other starts anew, ahead of the new mistakes.
    Puzzle.objects.filter(Q(due_at=None) | Q(tries=0), pk=_save(puzzle).pk).update(
        is_clear=True, due_at=timezone.now(), streak=0
    )
    return True


def answer(puzzle: Puzzle, move: Roll | Score, tries_seen: int) -> Puzzle:
    """Records an answer and returns the updated puzzle. An answer that comes twice, or from two pages, counts once."""
    try:
        puzzle.card.play(move, bytes(SEED_BYTES))
    except IllegalMove as error:
        raise refusals.illegal_move(error) from None
    now = timezone.now()
    changes: dict[str, object] = {"tries": tries_seen + 1, "answer": str(move)}
    if not judge(solution.values(), puzzle.card, move).is_good_enough:
        changes |= {"streak": 0, "due_at": now + INTERVALS[0]}
    elif puzzle.due_at and puzzle.due_at <= now:  # A right answer before the position is due does not count.
        streak = puzzle.streak + 1
        is_learnt = streak >= len(INTERVALS) or not (puzzle.result_id or puzzle.tries)
        changes |= {"streak": streak, "due_at": None if is_learnt else now + INTERVALS[streak]}
    if not Puzzle.objects.filter(pk=puzzle.pk, tries=tries_seen).update(**changes):
        return Puzzle.objects.get(pk=puzzle.pk)
    vars(puzzle).update(changes)
    return puzzle


def _from_a_bot(player: User, wanted: Habit | None) -> Puzzle:
    """Makes a position from a bot's mistake. The bot plays on a new seed, so no duel's dice are revealed."""
    _check_position_limit(player)
    rng, now = Random(), timezone.now()
    for cards in count(1):
        mistakes = _mistakes_of_a_card(rng)
        if found := [each for each in mistakes if wanted in (None, habit_of(each)) or cards > _MOST_CARDS]:
            break
    mistake = rng.choice(found)
    Puzzle.objects.filter(player=player, result=None, due_at=None, made_at__lt=now - timedelta(days=1)).delete()
    return _save(studies.puzzle_of(mistake, player.pk, now))


def _check_position_limit(player: User) -> None:
    if not limits.NEW_POSITIONS.allows(player.pk):
        why = _("You can get %(times)d new positions in a minute. Wait a moment, and reload this page.")
        raise Refusal("too_many_positions", why, times=limits.NEW_POSITIONS.times)


@retried_transaction
def _save(puzzle: Puzzle) -> Puzzle:
    (player,) = lock(puzzle.player_id)
    # A double click asks for the same mistake twice.
    if puzzle.result_id and (made := Puzzle.objects.filter(result=puzzle.result_id, number=puzzle.number).first()):
        return made
    studies.save_puzzles(player, [puzzle])
    return puzzle


def _mistakes_of_a_card(rng: Random) -> Iterator[Comparison]:
    seed, card = new_seed(), Card(Rules())
    while not card.done:
        card = card.play(Roll(), seed)
        while card.throws:
            move = choose(prospects_of(card).outlook, card, _BOT.noise, rng)
            assert not isinstance(move, Close)
            if (comparison := compare(card, move)).is_worth_drilling:
                yield comparison
            card = card.play(move, seed)
