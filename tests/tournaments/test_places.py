"""Who gets a place, and who is told when one changes."""

import re
from datetime import timedelta

import pytest

from accounts.players import data
from duels.models.terms import Clock
from duels.reviews.cards import review_backlog
from duels.services import play
from lobby.moderation import measures
from lobby.tournaments.management import audit
from lobby.tournaments.services import entries, organising
from tests.support.downloads import export
from tests.support.duels import PLAIN, moves
from tests.support.players import client_of, make_player
from tests.support.tournaments import (
    advanced,
    duels_in_play,
    inbox_of,
    marks_of,
    opened,
    places_of,
    play_out,
    play_out_in_order,
    start,
    started,
    win,
)

pytestmark = pytest.mark.scaled


@pytest.fixture(autouse=True)
def _the_audit_agrees(db):
    yield
    assert list(audit.findings(lambda *_: None)) == []


def api(tournament):
    return client_of(None).get(f"/api/tournaments/{tournament.pk}/").json()


def news_of_places(player):
    return [text for text in inbox_of(player) if "decision" in text]


def test_a_loser_is_placed_and_those_who_forfeited_or_never_played_are_not(ana):
    tournament = opened([ana, *(make_player() for _ in range(4))], rounds=1)
    entries.pause(tournament.pk, ana)
    played, forfeited = duels_in_play(start(tournament))
    win(played, in_full=True)
    play.leave(moves(forfeited, forfeited.host, *PLAIN), forfeited.guest_id)
    expected = {played.host: 1, forfeited.host: 2, played.guest: 3, forfeited.guest: None, ana: None}
    assert places_of(tournament) == expected


def test_fewer_absences_outrank_a_better_margin():
    tournament = started(4, rounds=3)
    first, second = (win(duel, in_full=True) for duel in duels_in_play(tournament))
    entries.pause(tournament.pk, first.guest)
    entries.pause(tournament.pk, first.host)
    start(advanced(tournament))
    organising.end(tournament.pk, tournament.organiser)
    win(duels_in_play(tournament)[0], second.host, in_full=True)
    # Both losers have no points. One lost by 28 twice, and the other lost by 28 and then stayed away.
    assert places_of(tournament) == {second.host: 1, first.host: 2, second.guest: 3, first.guest: 4}


def test_players_who_were_removed_for_the_start_and_taken_back_swell_nobodys_field(ana, beto):
    others = [make_player() for _ in range(6)]
    tournament = opened([ana, beto, *others], organiser=ana)
    for is_removed in (True, False):
        for player in others:
            organising.set_removed(tournament.pk, ana, player.pk, is_removed)
        if is_removed:
            start(tournament)
    play_out_in_order(tournament, [ana, beto])
    assert places_of(tournament) == {ana: 1, beto: 2} | dict.fromkeys(others)
    assert inbox_of(ana)[-1] == "Your tournament is over. Your place: 1 of 2."
    assert inbox_of(others[0])[-1] == "Your tournament is over. You have no place in it."
    assert "Place 1 of 2" in client_of(None).get(ana.get_absolute_url()).text
    assert "You never rolled, so you have no place." in client_of(others[0]).get(tournament.get_absolute_url()).text
    assert export(others[0])["tournaments"][0]["place"] is None


def test_one_who_gave_up_gets_no_point_when_the_opponent_forfeits(ana, beto):
    tournament = started([ana, beto])
    duel = play.leave(moves(duels_in_play(tournament)[0], ana, "roll", "close"), beto.pk)
    assert places_of(tournament) == {ana: 1, beto: None}
    assert [each["points"] for each in api(tournament)["standings"]] == [0, 0]
    assert "neither of you scores" in inbox_of(ana)[0]
    assert "so neither scores" in client_of(ana).get(f"/duels/{duel.pk}/round/").text


def test_nor_does_one_who_ran_out_of_time_but_one_who_filled_the_card_does(clock, mod):
    tournament = started(4, rounds=1, clock=min(Clock))
    late, complete = duels_in_play(tournament)
    moves(late, late.host, "roll"), moves(complete, complete.host, *PLAIN)
    clock.run(minutes=2)
    for duel in (late, complete):
        moves(duel, duel.guest, "roll")
    clock.run(seconds=min(Clock) - 120)
    for duel in (late, complete):
        measures.shut_out(mod, "No", duel.guest, timedelta(days=1))
        play.withdraw(duel.guest_id)
    advanced(tournament)
    assert (marks_of(tournament, late.host), marks_of(tournament, complete.host)) == (["nothing"], ["forfeit_won"])


def test_a_card_whose_time_ran_out_only_after_the_forfeit_gets_the_point_however_late_the_sweep(clock):
    tournament = started(2)
    (duel,) = duels_in_play(tournament)
    moves(duel, duel.host, "roll")
    clock.run(hours=1)
    assert marks_of(advanced(tournament), duel.host) == ["forfeit_won"]


@pytest.fixture
def won_by_ana(ana, beto, cleo):
    tournament = play_out_in_order(started([ana, beto, cleo]), [ana, beto, cleo], in_full=True)
    review_backlog()
    return tournament


def test_a_banned_champion_loses_place_and_prize_until_the_ban_is_undone(won_by_ana, mod, ana, beto, cleo):
    before = api(won_by_ana)
    (best,) = (player for player in (ana, beto, cleo) if [str(player)] == before["best_play"])
    bans = [measures.shut_out(mod, "Cheat", player) for player in {ana, best}]
    assert list(audit.findings(lambda *_: None)) == []  # before the job has looked, too
    assert (places_of(won_by_ana)[ana], str(best) in api(won_by_ana)["best_play"]) == (None, False)
    assert {each["name"]: each["points"] for each in api(won_by_ana)["standings"]} == {"Ana": 3, "Beto": 2, "Cleo": 1}
    page = client_of(None).get(won_by_ana.get_absolute_url()).text
    assert ("Banned" in page, "Ana" in re.findall(r'class="winner"[^>]*>(\w+)', page)) == (True, False)
    for ban in bans:
        measures.undo(mod, "Sorry", ban)
    assert (places_of(won_by_ana), api(won_by_ana)) == ({ana: 1, beto: 2, cleo: 3}, before)


def test_a_ban_and_its_undoing_are_told_to_those_whose_place_changed(won_by_ana, mod, ana, beto, cleo):
    ban = measures.shut_out(mod, "Cheat", beto)
    assert places_of(won_by_ana) == {ana: 1, beto: None, cleo: 2}
    measures.undo(mod, "Sorry", ban)
    advanced(advanced(won_by_ana))
    assert news_of_places(ana) == []
    assert news_of_places(beto)[0] == "After a moderator's decision, you no longer have a place in a tournament."
    assert [text.rpartition("now ")[2] for text in news_of_places(cleo)] == ["2 of 2.", "3 of 3."]


def test_deleting_a_banned_account_does_not_bring_its_place_back(won_by_ana, mod, ana, beto):
    measures.shut_out(mod, "Cheat", ana)
    data.erase(ana)
    assert places_of(won_by_ana)[beto] == 1


def test_a_suspended_player_keeps_their_place(won_by_ana, mod, ana):
    measures.shut_out(mod, "Rude", ana, timedelta(days=1))
    assert places_of(won_by_ana)[ana] == 1


def test_an_annulment_and_its_undoing_are_told_to_those_whose_place_changed(mod):
    tournament = started(4, rounds=1)
    first, second = (win(duel, in_full=True) for duel in duels_in_play(tournament))
    advanced(tournament)
    annulment = measures.annul(mod, "Fixed", first)
    assert places_of(tournament) == {second.host: 1, first.host: 2, first.guest: 2, second.guest: 4}
    measures.undo(mod, "It was not", annulment)
    advanced(tournament)
    assert [len(news_of_places(seat.player)) for duel in (first, second) for seat in duel.seats] == [2, 2, 0, 2]


def test_a_cancelled_tournament_gives_no_places_in_the_api_either(mod):
    tournament = play_out(started(2))
    measures.cancel_tournament(mod, "Spam", tournament)
    assert set(places_of(tournament).values()) == {None}
