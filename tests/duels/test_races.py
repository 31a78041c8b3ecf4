"""Real threads, each with its own connection."""

from functools import partial

import pytest

from config.web.refusals import Refusal
from duels.models import Duel, RatingChange, Result
from duels.models.terms import Terms
from duels.rules.moves import Close, Roll
from duels.selectors.duels import load
from duels.services.play import play
from lobby.services.tables import join, open_table
from tests.support.duels import moves, table
from tests.support.players import make_player
from tests.support.races import together

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.parametrize("attempt", range(3)),
    pytest.mark.thorough,
]


def refusals(outcomes):
    return [outcome.code for outcome in outcomes if isinstance(outcome, Refusal)]


def test_of_two_who_press_play_one_is_seated_and_the_other_told_why(ana, beto, cleo, attempt):
    duel = table(ana)
    outcomes = together(partial(join, duel, beto), partial(join, duel, cleo))
    assert refusals(outcomes) == ["seat_taken"]
    assert load(duel.pk).guest == (cleo if isinstance(outcomes[0], Refusal) else beto)


def test_a_form_sent_twice_at_once_opens_one_table(ana, attempt):
    first, second = together(*[partial(open_table, ana, Terms(), "key")] * 2)
    assert (first, Duel.objects.count()) == (second, 1)


def test_the_limit_of_ten_holds_for_requests_sent_at_once(ana, attempt):
    outcomes = together(*[partial(open_table, ana, Terms())] * 12)
    assert (Duel.objects.count(), len(refusals(outcomes))) == (10, 2)


def test_the_same_roll_from_two_tabs_is_one_roll(ana, attempt):
    duel = table(ana)
    assert refusals(together(*[partial(play, duel, ana.pk, Roll(), 0)] * 2)) == ["stale"]
    assert load(duel.pk).host_moves == "roll"


def test_two_last_moves_at_once_are_both_saved_with_one_result(ana, beto, attempt):
    duel = moves(moves(table(ana, beto), ana, "roll"), beto, "roll")
    together(partial(play, duel, ana.pk, Close()), partial(play, duel, beto.pk, Close()))
    duel = load(duel.pk)
    assert (duel.status, duel.host_moves, duel.guest_moves) == ("finished", "roll,close", "roll,close")
    assert (Result.objects.count(), RatingChange.objects.count()) == (2, 2)


def test_duels_of_one_player_that_end_together_change_the_rating_in_turn(ana, attempt):
    duels = []
    for loser in (make_player(), make_player(), make_player()):
        duels.append(moves(moves(table(ana, loser), loser, "roll", "close"), ana, "roll", "score chance"))
    together(*(partial(play, duel, ana.pk, Close()) for duel in duels))
    first, second, third = ana.rating_changes.order_by("pk")
    assert 1500 == first.mu_before < first.mu_after == second.mu_before < second.mu_after == third.mu_before
