import pytest

from duels.models import RatingChange, Status
from duels.rules.moves import Roll
from duels.selectors.duels import load
from duels.services.play import play
from tests.support.duels import PLAIN, finished, moves, refused, table
from tests.support.players import strength_of


def test_a_roll_sent_twice_is_one_roll(ana):
    duel = table(ana)
    play(duel, ana.pk, Roll(), seen=0)
    with refused("stale"):
        play(duel, ana.pk, Roll(), seen=0)
    assert load(duel.pk).host_moves == "roll"


def test_a_move_made_on_old_news_keeps_the_opponents_move(ana, beto):
    duel = table(ana, beto)
    moves(duel, beto, "roll")
    saved = play(duel, ana.pk, Roll(), seen=0)
    assert (saved.host_moves, saved.guest_moves) == ("roll", "roll")


def test_a_refused_move_changes_nothing(ana, cleo):
    duel = moves(table(ana), ana, "roll")
    with refused("no_free_die"):
        moves(duel, ana, "roll 1 2 3 4 5")
    with refused("not_seated"):
        moves(duel, cleo, "roll")
    assert load(duel.pk).version == duel.version


def test_a_move_is_one_query(ana, beto, django_assert_num_queries):
    duel = table(ana, beto)
    with django_assert_num_queries(1):
        play(duel, ana.pk, Roll(), seen=0)


def test_the_higher_total_wins_and_both_ratings_change_once(ana, beto):
    duel = finished(ana, beto)
    assert duel.status == Status.FINISHED
    assert {(row.player, row.outcome, row.total) for row in duel.results.all()} == {
        (ana, "win", 328),
        (beto, "loss", 300),
    }
    with refused("duel_over"):
        moves(duel, beto, "close")
    assert (strength_of(ana), strength_of(beto), RatingChange.objects.count()) == (1579, 1421, 2)


def test_equal_choices_draw(ana, beto):
    duel = moves(moves(table(ana, beto), ana, *PLAIN), beto, *PLAIN)
    assert [result.outcome for result in duel.results.all()] == ["draw", "draw"]
    assert (strength_of(ana), strength_of(beto)) == (1500, 1500)


def test_a_casual_duel_changes_no_rating(ana, beto):
    finished(ana, beto, rated=False)
    assert (strength_of(ana), RatingChange.objects.count()) == (1500, 0)


def test_a_result_that_cannot_be_written_takes_the_last_move_with_it(ana, beto, monkeypatch):
    duel = moves(moves(table(ana, beto), ana, *PLAIN), beto, *PLAIN[:-1])
    monkeypatch.setattr("duels.services.results.rate_duel", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        moves(duel, beto, PLAIN[-1])
    assert load(duel.pk).version == duel.version
