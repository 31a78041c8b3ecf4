import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from accounts.players.data import erase
from duels.coach.analysis.habits import Habit, habit_of
from duels.coach.analysis.moves import compare
from duels.coach.models import Puzzle, Study
from duels.coach.presenters import habits_of
from duels.coach.services import studies
from duels.models import Duel, Rating, Result
from duels.reviews.cards import review_backlog
from duels.rules.card import Card, Round, Rules, Throw
from duels.rules.moves import parse_move
from duels.rules.scoring import BOXES
from duels.services.rulings import set_annulled
from lobby.daily.services import practise
from tests.support import daily
from tests.support.coach import against_a_bot, catch_up, perfect, practice, seed, with_habit
from tests.support.downloads import export
from tests.support.duels import LOSING, PLAIN, finished, moves, table
from tests.support.players import client_of

PLANTED_COSTS = 6  # points a card, at least
OTHERS = [habit for habit in Habit if habit not in (Habit.CHANCE, Habit.OTHER)]


def play(player, habit, numbers):
    for number in numbers:
        against_a_bot(player, with_habit(habit, seed(number)), seed(number))
    catch_up()


def page_of(player):
    return client_of(player).get("/training/habits/").text


def at_strength(player, strength):
    Rating.objects.filter(pk=player.pk).update(mu=strength)
    player.rating.refresh_from_db()
    return player


@pytest.mark.thorough
@pytest.mark.parametrize("habit", [Habit.CHANCE, *(pytest.param(each, marks=pytest.mark.slow) for each in OTHERS)])
def test_a_bot_with_a_planted_habit_is_told_of_that_one_first(ana, habit):
    play(ana, habit, range(10))
    page = page_of(ana)
    assert re.findall(r'data-habit="(\w+)"', page)[:2] == [habit, habit]
    assert habits_of(ana)["costliest"].own > PLANTED_COSTS
    assert (page.count("data-why"), f'href="/training/?habit={habit}"' in page) == (3, True)
    drilled = re.search(r'data-puzzle="(\d+)"', client_of(ana).get(f"/training/?habit={habit}").text)[1]
    assert Puzzle.objects.filter(pk=drilled, habit=habit, result__player=ana).exists()


@pytest.mark.thorough
def test_without_the_plant_the_same_bot_loses_little_to_any_of_them(ana):
    play(ana, None, range(10))
    assert max(row.own for row in habits_of(ana)["rows"] if row.habit is not Habit.OTHER) < PLANTED_COSTS / 2


@pytest.mark.parametrize(
    ("dice", "keep", "habit"),
    [
        ("26226", "6 6", Habit.OTHER),
        ("11113", "", Habit.OTHER),
        ("23455", "2 3 4", Habit.OTHER),
        ("34666", "3 4 6", Habit.STRAIGHTS),
    ],
)
def test_only_a_keep_of_a_run_chases_a_straight(dice, keep, habit):
    card = Card(Rules(), (), (Throw(tuple(map(int, dice)), (False,) * 5),))
    assert habit_of(compare(card, parse_move(f"roll {keep}"))) is habit


def test_a_poor_joker_in_the_right_box_is_not_using_chance_too_soon():
    rounds = tuple(Round((), box, 0, None) for box in BOXES[1:-1])
    card = Card(Rules(), rounds, (Throw((1, 4, 5, 6, 6), (False,) * 5),) * 3)
    comparison = compare(card, parse_move("score chance joker 4 5"))
    assert (str(comparison.best.move), habit_of(comparison)) == ("score chance joker 1 6", Habit.OTHER)


def test_the_habits_add_up_to_the_points_lost(ana, beto):
    finished(ana, beto), against_a_bot(ana, PLAIN)
    catch_up()
    for study in Study.objects.all():
        assert sum(study.lost.values()) == pytest.approx(study.result.lost, abs=0.06)
    assert Study.objects.count() == 3  # and none of the bot


@pytest.mark.scaled
def test_peers_are_those_near_in_strength_and_never_their_sealed_cards(ana, beto, cleo):
    play(ana, Habit.CHANCE, [1]), play(beto, Habit.EARLY_JOKERS, [2]), play(cleo, Habit.STOPPING, [3])
    daily.card(beto, *PLAIN)
    catch_up()
    at_strength(beto, 1600), at_strength(cleo, 1700)
    shown = habits_of(at_strength(ana, 1500))
    of_beto = Study.objects.get(player=beto, result__counts=True).lost
    assert (shown["peers"], {row.habit: row.peers for row in shown["rows"] if row.peers}) == (1, of_beto)
    at_strength(ana, 1200)
    assert "There is nobody of about your strength" in page_of(ana)


@pytest.mark.scaled
def test_a_habit_that_is_dropped_shows_as_a_falling_trend(ana):
    play(ana, Habit.EARLY_JOKERS, range(4)), play(ana, None, range(4, 8))
    shown = habits_of(ana)
    assert (shown["costliest"].habit, shown["costliest"].trend < -5) == (Habit.EARLY_JOKERS, True)
    assert "Spending jokers early, over time" in page_of(ana)


def test_practice_closed_cards_annulled_duels_and_running_ones_make_no_habit(ana, beto, clock):
    practice(ana, *PLAIN), against_a_bot(ana, ["roll", "score yatzy", "close"])
    set_annulled(finished(beto, ana), True)
    moves(table(ana, beto), ana, *PLAIN)
    moves(practise(ana, timezone.localdate() - timedelta(days=3)), ana, *PLAIN)
    catch_up()
    assert "Play a card to the end" in page_of(ana)


def test_perfect_play_has_no_habit(ana):
    against_a_bot(ana, perfect())
    assert "lost no points to speak of" in page_of(ana)  # before any job has run


@pytest.mark.scaled
def test_earlier_results_are_worked_in_by_the_job_past_a_damaged_one(ana, beto, monkeypatch):
    monkeypatch.setattr(studies, "BATCH", 2)
    duels = [finished(ana, beto) for _ in range(3)]
    review_backlog()
    made = Puzzle.objects.count()
    Study.objects.all().delete(), Puzzle.objects.all().delete()  # as an earlier release left them
    Duel.objects.filter(pk=duels[-1].pk).update(host_moves="nonsense")
    for _ in range(4):
        studies.study_backlog()
    assert set(studies.backlog().values_list("duel", flat=True)) == {duels[-1].pk}
    assert Puzzle.objects.count() == made * 2 / 3 > 0


def test_the_job_rests_once_it_is_through(ana, beto, django_assert_num_queries):
    studies.study_backlog()
    with django_assert_num_queries(0):
        studies.study_backlog()
    finished(ana, beto)
    Result.objects.update(lost=1)
    cache.clear()  # as after ten minutes
    studies.study_backlog()
    assert not studies.backlog().exists()


@pytest.mark.scaled
def test_they_are_in_the_download_and_go_with_the_account(ana, beto):
    duel = finished(beto, ana)
    catch_up()
    mine = export(ana)
    assert {row["duel"] for row in mine["habits"] + mine["training"]} == {duel.pk}
    unstudied = against_a_bot(ana, LOSING)
    erase(ana)
    catch_up(), studies.study(unstudied.results.filter(player=ana))
    assert not any(model.objects.filter(player=ana) for model in (Study, Puzzle))
