import pytest
from django.db import OperationalError, connection

from duels.live import move_queue
from duels.live.move_queue import QueuedMove
from duels.live.rooms import DuelRoom
from duels.rules.moves import Roll
from duels.selectors.duels import load
from tests.support.duels import moves, table

pytestmark = pytest.mark.scaled


@pytest.fixture
def room(ana, beto):
    room = DuelRoom("")
    room.duel = moves(moves(table(ana, beto), ana, "roll"), beto, "roll")
    return room


def test_a_refusal_in_a_batch_concerns_one_player(room, ana, beto, cleo):
    first, refused, last = move_queue._save([QueuedMove(room, each.pk, Roll(), 1) for each in (ana, cleo, beto)])
    assert (first, refused.code, last) == (None, "not_seated", None)
    assert [seat.notation for seat in load(room.duel.pk).seats] == ["roll,roll", "roll,roll"]


def test_a_database_error_answers_none_of_the_batch(room, ana, beto, monkeypatch):
    def fail_for_the_guest(duel, player_id, *move):
        if player_id == beto.pk:
            raise OperationalError
        return play(duel, player_id, *move)

    play = move_queue.play
    monkeypatch.setattr(move_queue, "play", fail_for_the_guest)
    with pytest.raises(OperationalError):
        move_queue._save([QueuedMove(room, each.pk, Roll(), 1) for each in (ana, beto)])
    # On PostgreSQL each move has its own commit, and the first is a repeat when its page sends it again.
    assert load(room.duel.pk).host_moves == ("roll" if connection.vendor == "sqlite" else "roll,roll")
