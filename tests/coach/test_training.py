import re
from copy import copy
from datetime import timedelta

import pytest
from django.utils import timezone

from duels.coach.analysis.habits import Habit
from duels.coach.models import Puzzle
from duels.coach.services import training
from duels.reviews import solution
from duels.rules.moves import parse_move
from duels.solver import review as solver
from duels.solver.outlook import outlooks
from tests.support import daily
from tests.support.coach import against_a_bot, catch_up, practice
from tests.support.duels import LOSING, PLAIN, finished, moves, refused, table
from tests.support.players import client_of
from tests.support.races import together

pytestmark = pytest.mark.scaled


def shown_to(player, path="/training/"):
    return Puzzle.objects.get(pk=re.search(r'data-puzzle="(\d+)"', client_of(player).get(path).text)[1])


def try_again(player, duel_id, number):
    """The dialog that "Try again" opens in the player's own review."""
    return client_of(player).post(f"/duels/{duel_id}/train/{number}/", follow=True)


def ranked(puzzle):
    options = outlooks(solution.values(), [puzzle.card])[0].options(puzzle.card)
    return sorted(options.items(), key=lambda option: -option[1])


def answer(puzzle, is_right):
    return training.answer(puzzle, ranked(puzzle)[0][0] if is_right else parse_move(puzzle.move), puzzle.tries)


def test_own_mistakes_come_first_from_the_latest_duel_and_then_the_bots_never_run_out(ana, clock):
    earlier = against_a_bot(ana, LOSING)
    clock.run(minutes=5)
    latest, sources = against_a_bot(ana, PLAIN), []
    for _ in range(20):
        puzzle = shown_to(ana)
        assert shown_to(ana) == puzzle  # until it is answered
        (_, first), (_, second), *_ = ranked(puzzle)
        assert first - second > solver.ABOUT_AS_GOOD - 0.001
        sources.append(puzzle.result and puzzle.result.duel_id)
        answer(puzzle, is_right=True)
    assert list(dict.fromkeys(sources)) == [latest.pk, earlier.pk, None]
    assert sources == sorted(sources, key=[latest.pk, earlier.pk, None].index)


def test_a_mistake_comes_back_at_growing_intervals_until_it_is_right_three_times_running(ana, clock):
    against_a_bot(ana, PLAIN)
    puzzle = shown_to(ana)
    short, days, week = training.INTERVALS
    for is_right, wait in [(False, short), (True, days), (True, week), (False, short), (True, days), (True, week)]:
        answer(puzzle, is_right)
        clock.run(seconds=wait.total_seconds() - 1)
        assert shown_to(ana) != puzzle
        clock.run(seconds=1)
        assert shown_to(ana) == puzzle
    answer(puzzle, is_right=True)
    clock.run(days=400)
    assert puzzle not in training.due_for(ana)


def test_trying_it_again_at_once_does_not_make_it_learnt(ana, clock):
    against_a_bot(ana, PLAIN)
    puzzle = shown_to(ana)
    for _ in range(4):
        try_again(ana, puzzle.result.duel_id, puzzle.number)
        answer(Puzzle.objects.get(pk=puzzle.pk), is_right=True)
    puzzle.refresh_from_db()
    assert (puzzle.tries, puzzle.due_at) == (4, timezone.now() + timedelta(days=2))


def test_a_bots_position_comes_back_only_if_it_was_missed(ana, clock):
    known, missed = answer(shown_to(ana), is_right=True), answer(shown_to(ana), is_right=False)
    clock.run(days=2)
    assert (shown_to(ana), known.due_at) == (missed, None)


def test_a_missed_position_of_a_bots_comes_back_when_it_was_promised_ahead_of_all_others(ana, clock):
    missed = answer(shown_to(ana), is_right=False)
    against_a_bot(ana, PLAIN)
    known = answer(shown_to(ana), is_right=True)
    clock.run(minutes=9)
    assert shown_to(ana).result is not None
    clock.run(minutes=1)
    assert shown_to(ana) == missed
    clock.run(days=3)
    answer(missed, is_right=False)
    clock.run(minutes=10)
    assert (shown_to(ana), known in training.due_for(ana)) == (missed, True)


@pytest.mark.parametrize("habit", Habit)
def test_any_habit_can_be_drilled_without_a_duel(ana, habit):
    assert shown_to(ana, f"/training/?habit={habit}").habit == habit


def test_the_address_of_a_verdict_shows_that_position_only_to_whoever_answered_it(ana, beto):
    answered = answer(shown_to(ana), is_right=True)
    assert f'"/ws/training/{answered.pk}/0/"' in client_of(ana).get(f"/training/?answered={answered.pk}").text
    for wanted in (answered.pk, "9" * 30, "²", "-1"):
        assert shown_to(beto, f"/training/?answered={wanted}").player == beto


def test_none_comes_from_a_running_duel_from_practice_or_from_somebody_else(ana, beto, cleo):
    running, of_others = moves(table(ana, beto), ana, *PLAIN), finished(beto, cleo)
    unfinished, sealed = daily.card(ana, *PLAIN[:-1]), daily.card(beto, *PLAIN)
    practised = practice(ana, *PLAIN)
    catch_up()
    assert shown_to(ana).result is None
    for duel in (running, of_others, unfinished, sealed, practised):
        for number in range(1, 9):
            assert "data-in-training" not in try_again(ana, duel.pk, number).text
    assert not Puzzle.objects.filter(player=ana).exclude(result=None)


def test_an_unknown_habit_is_not_found(ana):
    assert client_of(ana).get("/training/?habit=luck").status_code == 404


def test_each_mistake_has_one_button_which_trains_it_only_for_its_player(ana, beto):
    duel = finished(beto, ana)
    pages = {player: client_of(player).get(f"/duels/{duel.pk}/replay/").text for player in (ana, None)}
    numbers = re.findall(r'hx-post="/duels/\w+/train/(\d+)/"', pages[ana])
    assert [page.count('data-open="retry"') for page in pages.values()] == [3, 3]
    assert (len(numbers), "/train/" in pages[None]) == (3, False)
    for number in numbers:
        assert "This position is in your training." in try_again(ana, duel.pk, number).text
    assert set(map(int, numbers)) <= set(training.due_for(ana).values_list("number", flat=True))


def test_a_mistake_with_two_good_answers_is_trained_on_request_and_takes_either(ana):
    duel = against_a_bot(ana, PLAIN)
    catch_up()
    Puzzle.objects.all().delete()
    for number in range(2, 27, 2):
        try_again(ana, duel.pk, number)
    puzzle = next(each for each in training.due_for(ana) if 0.01 < ranked(each)[0][1] - ranked(each)[1][1] < 0.4)
    assert training.answer(puzzle, ranked(puzzle)[1][0], 0).streak == 1


def test_the_mistake_that_was_tried_again_is_the_next_position(ana, clock):
    duel = against_a_bot(ana, PLAIN)
    other = Puzzle.objects.exclude(pk=shown_to(ana).pk).first()
    clock.run(minutes=1)
    try_again(ana, duel.pk, other.number)
    assert shown_to(ana) == other


def test_trying_a_learnt_mistake_again_brings_it_back(ana):
    duel = against_a_bot(ana, PLAIN)
    puzzle = shown_to(ana)
    Puzzle.objects.update(due_at=None, streak=3, tries=3)
    try_again(ana, duel.pk, puzzle.number)
    assert (shown_to(ana), shown_to(ana).streak) == (puzzle, 0)


def test_neither_an_answer_nor_a_retry_reviews_a_duel(ana, monkeypatch):
    duel = against_a_bot(ana, PLAIN)
    puzzle = shown_to(ana)
    monkeypatch.delattr(solver, "_review_card")
    assert answer(puzzle, is_right=True).streak == 1
    retried = client_of(ana).get(f"/duels/{duel.pk}/retry/host/2/", {"move": "score yatzy"})
    assert "data-why" in retried.text


@pytest.mark.parametrize(
    ("keep", "told"),
    [
        ([1, 5], "It loses 1 point, about as much as the move in the duel."),
        ([1, 2, 3], "It loses 1 point, about as much as the move in the duel."),
    ],
)
def test_trying_again_calls_an_equal_move_neither_better_nor_worse(ana, beto, keep, told):
    assert (
        told
        in client_of(ana).get(f"/duels/{finished(ana, beto).pk}/retry/guest/6/", {"move": "roll", "keep": keep}).text
    )


def test_an_illegal_move_is_no_answer(ana):
    against_a_bot(ana, PLAIN)
    puzzle = shown_to(ana)
    with refused("joker_too_early"):
        training.answer(puzzle, parse_move("score chance joker 1 2"), 0)
    assert Puzzle.objects.get(pk=puzzle.pk).tries == 0


@pytest.mark.django_db(transaction=True)
def test_answers_from_several_pages_at_once_count_once(ana):
    against_a_bot(ana, PLAIN)
    puzzle = shown_to(ana)
    together(*[lambda: answer(copy(puzzle), is_right=True)] * 4)
    assert Puzzle.objects.values_list("tries", "streak").get(pk=puzzle.pk) == (1, 1)
