"""Pairs of writes that would deadlock on PostgreSQL if they took their rows in different orders."""

from datetime import timedelta
from functools import partial
from threading import Event

import pytest
from django.db import connection
from django.utils import timezone

from accounts.models import Notice, User, lock
from accounts.notices.inbox import notify
from accounts.players.data import erase
from config.db.transactions import retried_transaction
from duels import notices
from duels.models import Duel, Status
from duels.rules.moves import Close
from duels.selectors.duels import load
from duels.services.changes import apply_deadlines
from duels.services.play import leave, play
from lobby.moderation import measures
from lobby.selectors import open_tables
from lobby.services import challenges, invitations, rematches
from lobby.services.quick_play import quick_play
from lobby.services.tables import join
from tests.support import coach, tournaments
from tests.support.duels import moves, quick_win, table
from tests.support.players import client_of
from tests.support.races import together
from tests.support.services import wait_for

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.thorough]


def overlap(holder, other, pause_after='UPDATE "duels_duel"'):
    """`holder` pauses in its transaction until `other` is done, or waits for a lock."""
    held, is_writing, is_done = Event(), Event(), Event()

    def is_waiting():
        if connection.vendor == "sqlite":  # There, any writer waits.
            return is_writing.is_set()
        with connection.cursor() as cursor:
            return cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

    def pause(execute, sql, *rest):
        result = execute(sql, *rest)
        if sql.startswith(pause_after) and not held.is_set():
            held.set()
            wait_for(lambda: is_done.is_set() or is_waiting())
        return result

    def watch(execute, sql, *rest):
        if not sql.startswith("SELECT"):
            is_writing.set()
        return execute(sql, *rest)

    def first():
        with connection.execute_wrapper(pause):
            holder()

    def second():
        assert held.wait(10)
        try:
            with connection.execute_wrapper(watch):
                other()
        finally:
            is_done.set()

    assert together(first, second) == [None, None]


@pytest.mark.parametrize("answer", ["decline", "withdraw"])
def test_an_invitation_ends_while_its_table_expires(ana, beto, answer):
    duel = table(ana)
    invitations.invite(duel, ana, beto)
    Duel.objects.update(host_deadline=timezone.now() - timedelta(seconds=1))
    decline, withdraw = partial(invitations.decline, duel, beto), partial(invitations.withdraw, duel.invitations.get())
    overlap(partial(apply_deadlines, duel.pk), decline if answer == "decline" else withdraw)
    assert (load(duel.pk).status, Notice.objects.filter(player=beto).count()) == (Status.GONE, 0)


def test_a_player_is_renamed_while_a_duel_of_theirs_is_annulled(mod, ana, beto):
    duel = quick_win(ana, beto)
    overlap(partial(measures.annul, mod, "Fed", duel), partial(measures.rename, mod, "No", ana, "Nueva"))
    assert (load(duel.pk).annulled, load(duel.pk).host.username) == (True, "Nueva")


def test_a_starting_strength_is_annulled_while_a_rated_duel_ends(mod, ana, beto, caplog):
    trial = coach.against_a_bot(ana, coach.perfect())
    coach.catch_up()
    duel = moves(moves(table(ana, beto), ana, "roll", "close"), beto, "roll")
    annul = partial(measures.annul, mod, "No", trial)
    overlap(annul, partial(play, duel, beto.pk, Close()), pause_after='UPDATE "duels_tally"')
    assert (load(duel.pk).status, "tried again" in caplog.text) == (Status.FINISHED, False)


def test_a_player_is_renamed_while_a_duel_of_theirs_ends(mod, ana, beto):
    duel = moves(moves(table(ana, beto), ana, "roll", "close"), beto, "roll")
    overlap(partial(play, duel, beto.pk, Close()), partial(measures.rename, mod, "No", ana, "Nueva"))
    assert (load(duel.pk).status, load(duel.pk).host.username) == (Status.FINISHED, "Nueva")


def test_a_player_deletes_their_account_while_a_rated_duel_of_theirs_ends(ana, beto, caplog):
    duel = moves(moves(table(ana, beto), ana, "roll", "close"), beto, "roll")
    overlap(partial(play, duel, beto.pk, Close()), partial(erase, ana), pause_after='UPDATE "accounts_rating"')
    assert (load(duel.pk).status, "tried again" in caplog.text) == (Status.FINISHED, False)


def test_a_rematch_is_withdrawn_while_the_other_player_deletes_their_account(ana, beto):
    rematch = rematches.offer(quick_win(ana, beto), ana)
    overlap(partial(erase, beto), partial(challenges.cancel, rematch, ana), pause_after='DELETE FROM "accounts_notice"')
    assert (User.objects.filter(username="Beto").count(), beto.notices.count()) == (0, 0)


def test_two_players_are_given_the_same_name_at_once(mod, ana, beto):
    outcomes = []

    def rename_too():
        outcomes.append(client_of(mod).post(f"/admin/accounts/user/{beto.pk}/rename-{beto.pk}/", form))

    form = {"reason": "No", "name": "Nueva"}
    overlap(partial(measures.rename, mod, "No", ana, "Nueva"), rename_too, pause_after='UPDATE "accounts_user"')
    assert "That name is taken" in outcomes[0].text


def test_a_deadlock_is_tried_again_and_named_in_the_log(ana, beto, caplog):
    holders = set()

    @retried_transaction
    def write(first, second):
        lock(first.pk)
        holders.add(first)
        wait_for(lambda: len(holders) == 2 or connection.vendor == "sqlite")  # There, the other cannot even begin.
        lock(second.pk)
        return notify(first.pk, notices.VOID)

    together(partial(write, ana, beto), partial(write, beto, ana))
    assert Notice.objects.count() == 2
    assert ("DeadlockDetected" in caplog.text) == (connection.vendor == "postgresql")


def test_quick_play_passes_over_a_table_that_has_just_changed_host(ana, beto, cleo, monkeypatch):
    duel = table(ana)
    as_listed = open_tables()
    leave(join(duel, beto), ana.pk)
    listings = [as_listed]
    monkeypatch.setattr("lobby.services.quick_play.open_tables", lambda *_, **__: listings.pop() if listings else [])
    assert quick_play(cleo).host == cleo, "it would hold the old host, and then wait for the new one out of order"


def test_a_measure_waits_for_a_write_that_changes_its_consequences_and_then_asks_again(mod, ana, beto):
    client, page, answers = client_of(mod), f"/admin/accounts/user/{ana.pk}/ban-{ana.pk}/", []
    duel = table(beto)
    form = {"reason": "No", "shown": client.get(page).context["shown"]}
    overlap(partial(join, duel, ana), lambda: answers.append(client.post(page, form)))
    assert (User.objects.get(pk=ana.pk).is_active, answers[0].status_code) == (True, 200)
    assert "They lose their seat against Beto" in answers[0].text


def test_cancelling_waits_for_a_tournament_that_is_starting_and_then_asks_again(mod, ana, beto):
    tournament, client, answers = tournaments.opened([ana, beto]), client_of(mod), []
    page = f"/admin/tournaments/tournament/{tournament.pk}/cancel-{tournament.pk}/"
    form = {"reason": "No", "shown": client.get(page).context["shown"]}
    start, cancel = partial(tournaments.start, tournament), lambda: answers.append(client.post(page, form))
    overlap(start, cancel, pause_after='UPDATE "tournaments_tournament"')
    assert (answers[0].status_code, "It has begun" in answers[0].text) == (200, True)
