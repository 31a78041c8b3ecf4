"""The organiser's buttons do what they showed, and a tournament outlasts a mistaken sanction or an outage."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from accounts.players.sanctions import end_served_suspensions
from duels.selectors.duels import load
from lobby.moderation import measures
from lobby.tournaments.management import audit
from lobby.tournaments.services import entries, organising
from lobby.tournaments.services.clock import backlog
from tests.support.duels import moves
from tests.support.players import client_of, make_player
from tests.support.tournaments import (
    advanced,
    duel_of,
    duels_in_play,
    fresh,
    inbox_of,
    marks_of,
    opened,
    places_of,
    play_out,
    play_round,
    start,
    started,
)

pytestmark = pytest.mark.scaled


@pytest.fixture(autouse=True)
def _the_audit_agrees(db):
    yield
    assert list(audit.findings(lambda *_: None)) == []


def page_of(tournament, viewer=None):
    return client_of(viewer or tournament.organiser).get(tournament.get_absolute_url()).text


def button(tournament, action):
    """As the organiser's page has it now. Calling it presses it, and returns the page that follows."""
    address = unescape(re.search(rf'"(/tournaments/\d+/{action}/[^"]*)"', page_of(tournament))[1])
    return lambda: client_of(tournament.organiser).post(address, follow=True).text


def in_an_hour():
    return timezone.now() + timedelta(hours=1)


@pytest.mark.parametrize("action", ["end", "hold", "start", r"players/\d+/remove"])
def test_a_button_from_a_break_does_nothing_once_the_next_round_has_begun(action):
    tournament = play_round(started(4))
    press = button(tournament, action)
    start(tournament)
    if action == "start":
        play_round(tournament)
    assert "The tournament has moved on" in press()
    assert (fresh(tournament).round, tournament.rounds, tournament.is_held) == (2, 3, False)
    assert not tournament.entrants.filter(is_removed=True).exists()


def test_calling_it_off_does_not_end_one_that_has_begun_meanwhile():
    tournament = opened(4)
    call_off = button(tournament, "end")
    start(tournament), call_off()
    assert fresh(tournament).rounds == 3


def test_ending_after_this_round_still_works_in_the_break_after_it_and_the_page_says_that_it_was_early():
    tournament = started(4)
    end = button(tournament, "end")
    play_round(tournament)
    assert "The organiser ended this tournament early, after round 1." in end()


@pytest.mark.parametrize("rounds", [1, 3])
def test_removing_a_no_show_ends_their_duel_at_once_even_in_the_last_round(rounds):
    tournament = started(4, rounds)
    duel = duels_in_play(tournament)[0]
    assert "they forfeit this round at once" in page_of(tournament)
    button(tournament, f"players/{duel.guest_id}/remove")()
    assert not load(duel.pk).is_live
    advanced(tournament)
    assert (marks_of(tournament, duel.host), marks_of(tournament, duel.guest)) == (["forfeit_won"], ["forfeited"])
    assert inbox_of(duel.guest)[-1] == "You forfeited round 1, and the organiser has removed you."


def test_the_organiser_is_asked_again_if_the_no_show_has_rolled_meanwhile():
    tournament = started(4)
    duel = duels_in_play(tournament)[0]
    remove = button(tournament, f"players/{duel.guest_id}/remove")
    moves(duel, duel.guest, "roll")
    assert "The tournament has moved on" in remove()
    assert (load(duel.pk).is_live, tournament.entrants.filter(is_removed=True).count()) == (True, 0)


def test_an_organiser_who_plays_removes_only_from_the_next_round_and_the_page_says_so(ana, beto):
    tournament = started([ana, beto, make_player(), make_player()], organiser=ana)
    entries.pause(tournament.pk, ana)
    assert "a removal applies from the next round" in button(tournament, f"players/{beto.pk}/remove")()
    assert duel_of(tournament, beto).is_live
    assert ">Out<" in page_of(play_out(tournament), beto)  # so that the final standings show what the organiser did


def test_an_organiser_who_forces_a_forfeit_and_then_joins_has_no_place(ana):
    tournament = started(4, organiser=ana)
    organising.set_removed(tournament.pk, ana, duels_in_play(tournament)[0].host_id, True)
    assert "if you join, you play without a place" in page_of(tournament)
    entries.join(tournament.pk, ana)
    assert places_of(play_out(tournament))[ana] is None


def test_a_suspension_holds_a_tournament_and_after_an_undo_it_starts_as_set(clock, mod, ana):
    tournament = opened([ana, make_player()], organiser=ana, starts_at=in_an_hour())
    suspension = measures.shut_out(mod, "Oops", ana, timedelta(days=1))
    assert (advanced(tournament).status, backlog()) == ("open", [])
    assert "on hold until its organiser is back" in page_of(tournament, mod)
    measures.undo(mod, "Sorry", suspension)
    clock.run(hours=1)
    assert advanced(tournament).round == 1


@pytest.mark.parametrize("job_ran", [False, True])
def test_a_start_that_passed_during_a_suspension_waits_for_the_organiser(clock, mod, job_ran):
    tournament = opened(starts_at=in_an_hour())
    measures.shut_out(mod, "Rude", tournament.organiser, timedelta(days=1))
    clock.run(days=1)
    if job_ran:
        assert (advanced(tournament).status, backlog()) == ("open", [])
    end_served_suspensions()
    clock.run(minutes=5)
    assert advanced(tournament).status == "open"
    assert start(tournament).round == 1


@pytest.mark.parametrize(("minutes", "status"), [(30, "running"), (90, "open")])
def test_undoing_a_ban_brings_back_the_tournament_that_it_called_off(clock, mod, ana, beto, minutes, status):
    tournament, given_up = opened([ana, beto], organiser=ana, starts_at=in_an_hour()), opened(organiser=ana)
    organising.end(given_up.pk, ana)
    ban = measures.shut_out(mod, "Oops", ana)
    assert advanced(tournament).cancelled
    clock.run(minutes=minutes)
    measures.undo(mod, "Sorry", ban)
    assert (advanced(tournament).cancelled, fresh(given_up).cancelled) == (False, True)
    assert inbox_of(beto)[-1] == "A tournament of yours that was called off is on again."
    clock.run(minutes=30)
    assert (advanced(tournament).status, tournament.entrants.filter(is_removed=False).count()) == (status, 2)


def test_a_start_that_passed_during_an_outage_waits_a_break_from_the_return(clock):
    tournament = opened(starts_at=in_an_hour())
    clock.go_down_for(hours=2)
    assert advanced(tournament).status == "open"
    clock.run(seconds=29)
    assert advanced(tournament).status == "open"
    clock.run(seconds=1)
    assert advanced(tournament).status == "running"
