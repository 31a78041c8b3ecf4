"""Real threads, each with a connection of its own."""

from functools import partial

import pytest

from duels.models import Duel
from lobby.moderation import measures
from lobby.services.departures import finish_departures
from lobby.tournaments.management import audit
from lobby.tournaments.services import admission, entries, organising, rounds
from lobby.tournaments.services.clock import advance_tournaments
from tests.support.players import make_player
from tests.support.races import together
from tests.support.tournaments import advanced, duels_in_play, end_the_break, fresh, opened, play_round, started, win

# With the clock stopped, a slow machine cannot pass for an outage, which would put a due round off.
pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("clock")]


def test_jobs_and_the_organiser_who_find_a_round_due_together_make_one_duel_for_each_pairing():
    tournament = play_round(started(8))
    end_the_break(tournament)
    together(*[advance_tournaments] * 3, partial(organising.start, tournament.pk, tournament.organiser))
    assert (fresh(tournament).round, Duel.objects.count(), list(audit.findings(lambda *_: None))) == (2, 8, [])


def test_a_pairing_that_breaks_off_halfway_leaves_nothing_behind(monkeypatch):
    tournament, seat = play_round(started(8)), rounds._seat
    end_the_break(tournament)
    with monkeypatch.context() as patch:
        patch.setattr(
            rounds, "_seat", lambda each, board, *players: seat(each, board, *players) if board < 3 else 1 / 0
        )
        assert (advanced(tournament).round, Duel.objects.count()) == (1, 4)
    assert (advanced(tournament).round, Duel.objects.count()) == (2, 8)


def test_the_end_is_told_once():
    tournament = started(2)
    duel = win(duels_in_play(tournament)[0])
    together(*[advance_tournaments] * 4)
    assert duel.host.notices.filter(kind="placed").count() == 1


def test_the_last_place_goes_to_one(monkeypatch):
    monkeypatch.setattr(admission, "MOST_PLAYERS", 3)
    tournament = opened(2)
    answers = together(*(partial(entries.join, tournament.pk, make_player()) for _ in range(4)))
    assert ([each.code for each in answers if each], tournament.entrants.count()) == (["full"] * 3, 3)


def test_a_ban_a_join_and_the_start_at_once_leave_a_round_that_ends(ana, beto, mod):
    tournament = opened([ana, make_player(), make_player(), make_player()])
    together(
        partial(organising.start, tournament.pk, tournament.organiser),
        partial(measures.shut_out, mod, "No", ana),
        partial(entries.join, tournament.pk, beto),
    )
    finish_departures()
    assert not any(duel.seat_of(ana.pk) for duel in duels_in_play(tournament))
    assert (bool(play_round(tournament).due_at), list(audit.findings(lambda *_: None))) == (True, [])
