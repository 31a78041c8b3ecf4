"""Pairs of writes that would deadlock on PostgreSQL if they took their rows in different orders."""

import time
from datetime import timedelta
from functools import partial
from threading import Event

import pytest
from django.db import connection
from django.utils import timezone

from accounts.erasure import erase
from accounts.models import Notice, User
from config.moderation import measures
from duels.models import Duel, Status
from duels.rules.moves import Close
from duels.selectors import load
from duels.services.changes import settle
from duels.services.play import play
from lobby.services import invitations, rematches
from tests.support.duels import moves, quick_win, table
from tests.support.races import together

pytestmark = pytest.mark.django_db(transaction=True)


def overlap(holder, other, pause_after='UPDATE "duels_duel"'):
    """Runs `other` while `holder` pauses in its transaction."""
    held = Event()

    def pause(execute, sql, *rest):
        result = execute(sql, *rest)
        if sql.startswith(pause_after) and not held.is_set():
            held.set()
            time.sleep(0.3)
        return result

    def first():
        with connection.execute_wrapper(pause):
            holder()

    def second():
        assert held.wait(10)
        other()

    assert together(first, second) == [None, None]


@pytest.mark.parametrize("answer", ["decline", "withdraw"])
def test_an_invitation_ends_while_its_table_expires(ana, beto, answer):
    duel = table(ana)
    invitations.invite(duel, ana, beto)
    Duel.objects.update(host_deadline=timezone.now() - timedelta(seconds=1))
    decline, withdraw = partial(invitations.decline, duel, beto), partial(invitations.withdraw, duel.invitations.get())
    overlap(partial(settle, duel.pk), decline if answer == "decline" else withdraw)
    assert (load(duel.pk).status, Notice.objects.filter(player=beto).count()) == (Status.GONE, 0)


def test_a_player_is_renamed_while_a_duel_of_theirs_is_annulled(mod, ana, beto):
    duel = quick_win(ana, beto)
    overlap(partial(measures.annul, mod, "Fed", duel), partial(measures.rename, mod, "No", ana, "Nueva"))
    assert (load(duel.pk).annulled, load(duel.pk).host.username) == (True, "Nueva")


def test_a_player_is_renamed_while_a_duel_of_theirs_ends(mod, ana, beto):
    duel = moves(moves(table(ana, beto), ana, "roll", "close"), beto, "roll")
    overlap(partial(play, duel, beto.pk, Close()), partial(measures.rename, mod, "No", ana, "Nueva"))
    assert (load(duel.pk).status, load(duel.pk).host.username) == (Status.FINISHED, "Nueva")


def test_a_rematch_is_withdrawn_while_the_other_player_deletes_their_account(ana, beto):
    duel = quick_win(ana, beto)
    rematches.agree(duel, ana)
    overlap(partial(erase, beto), partial(rematches.cancel, duel, ana), pause_after='DELETE FROM "accounts_notice"')
    assert (User.objects.filter(username="Beto").count(), beto.notices.count()) == (0, 0)
