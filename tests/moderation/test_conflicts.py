"""A moderator cannot rule in their own favour."""

from datetime import timedelta

import pytest
from django.utils.timezone import localdate

from accounts.models import Measure
from duels.reviews.cards import review_backlog
from duels.selectors.duels import load
from lobby.daily.models import Entry
from lobby.moderation import measures
from lobby.tournaments.services import entries
from tests.support import daily
from tests.support.duels import LOSING, WINNING
from tests.support.players import client_of, make_moderator, make_player
from tests.support.tournaments import (
    advanced,
    duel_of,
    duels_in_play,
    inbox_of,
    opened,
    places_of,
    play_out,
    play_out_in_order,
    start,
    started,
    win,
)


def others_duel(tournament, player):
    return next(duel for duel in duels_in_play(tournament) if not duel.seat_of(player.pk))


def test_one_who_has_joined_cannot_close_annul_or_restore_its_duels(act, mod):
    tournament = started([mod, *(make_player() for _ in range(3))])
    duel = others_duel(tournament, mod)
    answers = [act(duel, "close")]
    answers.append(act(win(duel), "annul"))
    assert not Measure.objects.exists()
    answers.append(act(measures.annul(make_moderator(), "Fixed", duel), "undo"))
    assert all("You have joined this duel" in answer.text for answer in answers)
    assert load(duel.pk).annulled


@pytest.mark.parametrize("kind", ["annul", "suspend"])
def test_leaving_ruling_and_joining_again_gives_no_place(act, mod, kind):
    tournament = opened([mod, *(make_player() for _ in range(4))])
    entries.leave(tournament.pk, mod)
    duel = win(duels_in_play(start(tournament))[0])
    act(duel if kind == "annul" else duel.host, kind, days=1)
    entries.join(tournament.pk, mod)
    assert "so you have no place in it" in client_of(mod).get(tournament.get_absolute_url()).text
    assert places_of(play_out(tournament))[mod] is None


def test_banning_a_player_ahead_costs_the_place_until_it_is_undone(act, mod, ana, beto):
    tournament = play_out_in_order(started([ana, mod, beto]), [ana, mod, beto])
    form = client_of(mod).get(f"/admin/accounts/user/{ana.pk}/ban-{ana.pk}/").text
    assert "so you have no place there while the ban stands" in form
    act(ana, "ban")
    assert places_of(tournament) == {ana: None, mod: None, beto: 1}
    assert "you no longer have a place" in inbox_of(mod)[-1]
    assert "“No place” marks a moderator" in client_of(beto).get(tournament.get_absolute_url()).text
    act(Measure.objects.get(), "undo")
    assert places_of(tournament) == {ana: 1, mod: 2, beto: 3}


def test_banning_a_player_behind_or_a_colleagues_ban_costs_nothing(act, mod, ana, beto):
    tournament = play_out_in_order(started([ana, mod, beto]), [ana, mod, beto])
    act(beto, "ban"), act(ana, "ban", by=make_moderator())
    assert places_of(tournament) == {ana: None, mod: 1, beto: None}


def test_banning_the_best_player_does_not_win_best_play(act, mod, ana):
    tournament = started([mod, ana])
    (duel,) = duels_in_play(tournament)
    win(duel, mod), review_backlog()
    for player, lost in ((mod, 20), (ana, 10)):
        player.results.update(lost=lost)
    act(ana, "ban")
    assert places_of(tournament)[mod] == 1
    assert client_of(None).get(f"/api/tournaments/{tournament.pk}/").json()["best_play"] == []


@pytest.mark.parametrize(("is_rival", "keeps_place"), [(True, False), (False, True)])
def test_suspending_a_rival_in_mid_play_costs_the_place_even_if_it_is_undone(mod, is_rival, keeps_place):
    tournament = started([mod, *(make_player() for _ in range(3))])
    win(duel_of(tournament, mod), mod)
    other = win(duels_in_play(tournament)[0])
    advanced(tournament)
    measures.undo(mod, "Oops", measures.shut_out(mod, "No", other.host if is_rival else other.guest, timedelta(days=1)))
    assert bool(places_of(play_out(tournament))[mod]) == keeps_place


def test_a_daily_card_that_could_be_ahead_of_their_own_is_for_a_colleague(act, mod, ana, beto, cleo):
    daily.card(mod, *LOSING)
    ahead, running, behind = daily.card(ana, *WINNING), daily.card(beto, "roll"), daily.card(cleo, "roll", "close")
    for duel, kind in ((ahead, "annul"), (running, "close")):
        assert "You played that date" in act(duel, kind).text
    assert not Measure.objects.exists()
    act(behind, "annul"), act(ahead, "annul", by=make_moderator())
    assert (load(behind.pk).annulled, load(ahead.pk).annulled) == (True, True)


@pytest.mark.parametrize(("kind", "played"), [("annul", WINNING), ("close", ["roll"])])
def test_ruling_on_a_daily_card_first_and_playing_afterwards_is_refused(act, mod, ana, beto, kind, played):
    duel = daily.card(ana, *played)
    form = client_of(mod).get(f"/admin/duels/duel/{duel.pk}/{kind}-{duel.pk}/").text
    assert "you cannot play that date" in form
    act(duel, kind)
    assert "You closed or annulled a card of that date" in client_of(mod).post("/daily/play/", follow=True).text
    client_of(beto).post("/daily/play/")
    assert {entry.player for entry in Entry.objects.all()} == {ana, beto}


def test_undoing_the_annulment_lets_the_moderator_play_that_date_and_other_dates_stay_open(clock, mod, ana):
    today, annulment = localdate(), measures.annul(mod, "Fixed", daily.card(ana, *WINNING))
    daily.card(mod, "roll", on=today - timedelta(days=1))
    measures.undo(mod, "Oops", annulment)
    daily.card(mod, "roll", on=today)
    assert Entry.objects.filter(player=mod).count() == 2
