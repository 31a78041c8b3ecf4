from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from config.models import Heartbeat
from config.operations.status import is_served
from duels import notices
from duels.models import Status, Tally
from duels.models.terms import Clock
from duels.selectors.duels import load
from duels.services.outages import now_for_deadlines
from duels.services.play import leave
from duels.services.sweep import sweep
from lobby.services import invitations
from lobby.services.tables import join
from tests.support.duels import EXAMPLE, PLAIN, moves, refused, table
from tests.support.players import client_of, strength_of

pytestmark = pytest.mark.scaled


def players(duel):
    duel = load(duel.pk)
    return duel.host, duel.guest


def test_a_losing_player_who_lets_the_clock_run_out_loses_as_usual(clock, ana, beto):
    duel = moves(moves(table(ana, beto), ana, *PLAIN), beto, "roll", "score chance")
    clock.run(minutes=14, seconds=59)
    assert load(duel.pk).status == Status.PLAYING
    clock.run(seconds=1)
    assert load(duel.pk).guest_moves == "roll,score chance,close"
    assert (strength_of(ana), strength_of(beto)) == (1579, 1421)


def test_a_move_after_the_deadline_is_refused_even_before_the_sweep(clock, ana):
    duel = moves(table(ana, clock=Clock.FAST), ana, "roll")
    clock.run_unswept(minutes=5)
    with refused("card_done"):
        moves(duel, ana, "score chance")
    assert load(duel.pk).host_moves == "roll,close"


def test_after_one_gives_up_the_other_plays_on_and_the_higher_total_wins(ana, beto):
    duel = moves(table(ana, beto), ana, "roll", "score chance")
    client_of(ana).post(f"/duels/{duel.pk}/give-up/")
    assert load(duel.pk).status == Status.PLAYING
    assert moves(duel, beto, "roll", "close").results.get(player=ana).outcome == "win"


def test_one_leaves_before_the_first_roll_and_gives_up_only_after_it(ana, beto):
    duel = moves(table(ana, beto), ana, "roll")
    with refused("seat_is_yours"):
        leave(duel, ana.pk)
    with refused("not_started"):
        moves(duel, beto, "close")
    assert leave(duel, beto.pk).status == Status.WAITING
    with refused("barred"):
        join(duel, beto)


def test_whoever_remains_is_host_with_their_card_and_no_limit(ana, beto, cleo):
    duel = table(ana, max_strength=1600)
    invitations.invite(duel, ana, cleo)
    duel = leave(moves(join(duel, beto), beto, "roll"), ana.pk)
    assert (duel.host, duel.host_moves, duel.guest, duel.guest_moves) == (beto, "roll", None, "")
    assert (duel.max_strength, duel.invited, duel.invitations.pending().exists()) == (None, False, False)


def test_an_idle_host_is_unseated_after_30_minutes_and_told(clock, ana):
    duel = table(ana)
    clock.run(minutes=29)
    assert players(duel) == (ana, None)
    clock.run(minutes=1)
    assert (load(duel.pk).status, ana.notices.get().kind) == (Status.GONE, notices.UNSEATED)


def test_the_long_clock_allows_three_idle_days(clock, ana):
    duel = table(ana, clock=Clock.LONG)
    clock.run(days=2, hours=23)
    assert players(duel) == (ana, None)
    clock.run(hours=1)
    assert players(duel) == (None, None)


def test_a_pending_invitation_allows_24_hours_and_its_end_a_last_five_minutes(clock, ana, beto):
    waited, declined = table(ana), table(ana)
    for duel in (waited, declined):
        invitations.invite(duel, ana, beto)
    clock.run(hours=3)
    invitations.decline(declined, beto)
    assert load(declined.pk).host_deadline == timezone.now() + timedelta(minutes=5)
    clock.run(hours=20, minutes=59)
    assert players(waited) == (ana, None)
    clock.run(minutes=1)
    assert players(waited) == (None, None)


def test_idle_time_restarts_when_the_opponent_sits_and_finishes_and_stands_still_between(clock, ana, beto):
    duel = table(ana)
    clock.run(minutes=25)
    join(duel, beto)
    clock.run(minutes=25)
    moves(duel, beto, "roll")
    clock.run(minutes=14)
    moves(duel, beto, "close")
    clock.run(minutes=29)
    assert players(duel) == (ana, beto)
    clock.run(minutes=1)
    assert players(duel) == (beto, None)


def test_a_played_card_is_void_after_seven_days_in_all_with_the_other_seat_free(clock, ana, beto, client):
    duel = moves(table(ana, clock=Clock.LONG), ana, *PLAIN)
    clock.run(days=6)
    join(duel, beto)
    clock.run(days=2)
    leave(load(duel.pk), beto.pk)
    clock.run(hours=23)
    assert load(duel.pk).status == Status.WAITING
    clock.run(hours=1)
    assert load(duel.pk).status == Status.VOID
    assert EXAMPLE["seed"] in client.get(duel.get_absolute_url()).text
    assert client.get(f"/duels/{duel.pk}/replay/").status_code == 200
    assert (strength_of(ana), Tally.objects.exists()) == (1500, False)


def test_an_outage_is_given_back_once(clock, ana):
    duel = moves(table(ana), ana, "roll")
    clock.run(minutes=10)
    clock.go_down_for(hours=8)
    sweep()
    sweep()
    assert load(duel.pk).host_deadline == timezone.now() + timedelta(minutes=5)


def test_moves_that_come_before_the_first_sweep_neither_lose_nor_gain_by_an_outage(clock, ana, beto):
    duel = moves(table(ana, beto), ana, "roll")
    clock.go_down_for(hours=8)
    moves(moves(duel, beto, "roll"), ana, "score chance")
    sweep()
    duel = load(duel.pk)
    assert duel.host_deadline == duel.guest_deadline == timezone.now() + timedelta(minutes=15)


@pytest.mark.parametrize("jumps", [[24], [-24], [24, -24], [-24, 24]])
def test_no_clock_gains_or_loses_when_the_systems_clock_jumps(clock, ana, beto, jumps):
    duel = moves(table(ana), ana, "roll")
    clock.run(minutes=10)
    for hours in jumps:
        clock.go_down_for(hours=hours)
        sweep()
    duel, now = load(duel.pk), timezone.now()
    assert (duel.host_deadline - now, duel.void_at - now) == (timedelta(minutes=5), timedelta(days=7, minutes=-10))


def test_an_outage_after_a_jump_backwards_is_given_back(clock, ana):
    clock.go_down_for(days=-1)
    duel = moves(table(ana), ana, "roll")
    clock.go_down_for(hours=1)
    sweep()
    assert load(duel.pk).host_deadline == timezone.now() + timedelta(minutes=15)


def test_a_heartbeat_that_was_left_a_day_ahead_closes_no_card_that_was_started_since(clock, ana):
    duel = moves(table(ana), ana, "roll")
    Heartbeat.objects.update(last_alive=timezone.now() + timedelta(days=1))
    sweep()
    assert (load(duel.pk).host_deadline, Heartbeat.objects.get().last_alive) == (duel.host_deadline, timezone.now())


def test_a_host_whose_clock_is_a_second_behind_moves_nothing(clock, ana):
    duel, heartbeat = moves(table(ana), ana, "roll"), Heartbeat.objects.get().last_alive
    clock.go_down_for(seconds=-1)
    sweep()
    assert (load(duel.pk).version, Heartbeat.objects.get().last_alive) == (duel.version, heartbeat)


@pytest.mark.parametrize("hours", [24, -24])
def test_after_a_jump_the_site_counts_as_served_only_once_it_is_written_again(clock, hours):
    clock.go_down_for(hours=hours)
    assert not is_served()
    sweep()
    assert is_served()


@pytest.mark.django_db(transaction=True)
def test_time_given_back_in_a_transaction_that_rolls_back_is_not_added_to_a_later_table(clock, ana):
    clock.go_down_for(hours=8)
    with transaction.atomic():
        now_for_deadlines()
        transaction.set_rollback(True)
    duel = table(ana)
    sweep()
    assert load(duel.pk).host_deadline == timezone.now() + timedelta(minutes=30)
