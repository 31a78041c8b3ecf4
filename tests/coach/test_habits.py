import re
from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.core.cache import cache
from django.utils import timezone

from accounts.players.data import erase
from duels.coach.analysis.habits import Habit, habit_of
from duels.coach.analysis.moves import compare
from duels.coach.models import Puzzle, Study
from duels.coach.presenters.progress import habits_of
from duels.coach.services import studies, training
from duels.models import Duel, Rating, Result, StoredStory
from duels.reviews import solution
from duels.reviews.cards import review_backlog
from duels.rules.card import Card, Round, Rules, Throw
from duels.rules.moves import parse_move
from duels.rules.record import Record, RecordedSeat
from duels.rules.scoring import BOXES
from duels.services.bots import BOTS
from duels.services.rulings import set_annulled
from duels.solver.bots import play_cards
from duels.solver.review import review
from lobby.daily.services import practise
from tests.support import daily
from tests.support.coach import (
    GAMBLED,
    THE_GAMBLE,
    against_a_bot,
    between_bots,
    catch_up,
    perfect,
    practice,
    seed,
    with_habit,
)
from tests.support.downloads import export
from tests.support.duels import LOSING, PLAIN, finished, moves, table
from tests.support.players import client_of

PLANTED_COSTS = 6  # points a card, at least
OTHERS = [Habit.EARLY_JOKERS, Habit.HOARDING, Habit.BONUS, Habit.STRAIGHTS, Habit.STRIKES, Habit.STOPPING]


def play(player, habit, numbers):
    for number in numbers:
        against_a_bot(player, with_habit(habit, seed(number)), seed(number))
    catch_up()


def page_of(player):
    return client_of(player).get("/training/").text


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
    assert habits_of(ana)["named"].own > PLANTED_COSTS
    assert (page.count("data-reason"), f'href="/training/?habit={habit}"' in page) == (2, True)
    drilled = re.search(r'data-puzzle="(\d+)"', client_of(ana).get(f"/training/?habit={habit}").text)[1]
    assert Puzzle.objects.filter(pk=drilled, habit=habit, result__player=ana).exists()


@pytest.mark.thorough
def test_without_the_plant_the_same_bot_loses_little_to_any_of_them(ana):
    play(ana, None, range(10))
    assert max(row.own for row in habits_of(ana)["rows"] if row.habit in (Habit.CHANCE, *OTHERS)) < PLANTED_COSTS / 2


@pytest.mark.parametrize(
    ("dice", "keep", "habit"),
    [
        ("26226", "6 6", Habit.WRONG_FACE),
        ("11113", "", Habit.TOO_FEW),
        ("23455", "2 3 4", Habit.MISSED_STRAIGHTS),
        ("33361", "3 3 3 6", Habit.TOO_MANY),
        ("23456", "2 3 4 5", Habit.ROLLING_ON),
        ("34666", "3 4 6", Habit.STRAIGHTS),
    ],
)
def test_the_habit_of_a_keep(dice, keep, habit):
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
        assert sum(study.lost.values()) + study.gambled == pytest.approx(study.result.lost, abs=0.07)
    assert Study.objects.count() == 3  # and none of the bot


@pytest.mark.scaled
def test_peers_are_those_near_in_strength_and_never_their_sealed_cards(ana, beto, cleo):
    play(ana, Habit.CHANCE, [1]), play(beto, Habit.EARLY_JOKERS, [2]), play(cleo, Habit.STOPPING, [3])
    daily.card(beto, *PLAIN)
    catch_up()
    at_strength(beto, 1600), at_strength(cleo, 1700)
    shown = habits_of(at_strength(ana, 1500))
    of_beto = Study.objects.get(player=beto, result__counts=True).lost
    rounded = {habit: round(lost, 1) for habit, lost in of_beto.items() if round(lost, 1)}
    assert (shown["peers"], {row.habit: row.peers for row in shown["rows"] if row.peers}) == (1, rounded)
    at_strength(ana, 1200)
    assert "There is nobody of about your strength" in page_of(ana)


def with_losses(player, **lost):
    against_a_bot(player, PLAIN)
    catch_up()
    Study.objects.filter(player=player).update(lost=lost)


def test_the_habit_named_is_the_one_furthest_behind_the_peers_and_not_the_costliest(ana, beto):
    with_losses(ana, bonus=9, too_many=4, chance=2, other=20), with_losses(beto, bonus=12, too_many=3, other=1)
    assert habits_of(at_strength(ana, 1500))["named"] == (Habit.CHANCE, 2, 0)


def test_no_habit_is_named_to_a_player_who_beats_the_peers_in_all(ana, beto):
    with_losses(ana, bonus=9, other=20), with_losses(beto, bonus=12)
    assert "No habit sets you behind your peers" in page_of(ana)


@pytest.mark.thorough
@pytest.mark.parametrize("bot", ["pip", "lola", "max"])
def test_under_a_quarter_of_a_bots_losses_are_in_no_named_habit(bot):
    seeds, lost = [seed(number) for number in range(25)], Counter()
    for dice, played in zip(
        seeds, play_cards(solution.values(), Rules(), seeds, BOTS[bot].noise, Random(1)), strict=True
    ):
        (card,) = review(solution.values(), Record(Rules(), dice, (RecordedSeat("", tuple(played), None),)))
        for each in card.decisions:
            if not each.is_best:
                lost[habit_of(compare(each.card, each.move, each.best))] += each.lost
    assert 0 < lost[Habit.OTHER] < lost.total() / 4


def test_a_good_gamble_is_in_no_habit_and_no_drill_but_still_loses_its_points(ana, beto):
    duel = between_bots(ana, beto, GAMBLED)
    catch_up()
    client_of(ana).post(f"/duels/{duel.pk}/train/{THE_GAMBLE}/")
    study = Study.objects.get(player=ana)
    assert (round(study.gambled), round(study.result.lost), round(sum(study.lost.values()))) == (9, 41, 32)
    assert not Puzzle.objects.filter(player=ana, number=THE_GAMBLE).exists()


def test_at_a_blind_table_the_same_move_is_a_mistake(ana, beto):
    between_bots(ana, beto, GAMBLED, blind=True)
    catch_up()
    assert Study.objects.get(player=ana).gambled == 0
    assert Puzzle.objects.filter(player=ana, number=THE_GAMBLE).exists()


@pytest.mark.scaled
def test_an_earlier_versions_study_is_done_again_and_keeps_the_training_but_for_the_gamble(ana, beto):
    between_bots(ana, beto, GAMBLED, blind=True)  # which is studied as every table once was
    catch_up()
    Duel.objects.update(blind=False), StoredStory.objects.all().delete()
    Study.objects.update(is_outdated=True, lost={"other": 41})
    habits = dict(Puzzle.objects.filter(player=ana).values_list("number", "habit"))
    Puzzle.objects.update(habit=Habit.OTHER, tries=2, streak=1, is_clear=True, due_at=timezone.now())
    early = {each for each in Puzzle.objects.filter(player=ana) if len(each.card.rounds) < 9}
    assert set(training.due_for(ana)) == early != set()
    studies.study_backlog()
    del habits[THE_GAMBLE]
    due = training.due_for(ana).values_list("number", "habit", "tries", "streak")
    assert set(due) == {(number, habit, 2, 1) for number, habit in habits.items()}
    assert (round(Study.objects.get(player=ana).gambled), studies.backlog().count()) == (9, 0)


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
