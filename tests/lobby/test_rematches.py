from functools import partial

import pytest

from duels.models import Duel, Status
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.services import challenges
from lobby.services.rematches import offer
from tests.support.challenges import accepted, challenge
from tests.support.duels import moves, quick_win, refused, table
from tests.support.pages import words
from tests.support.players import client_of
from tests.support.races import together


def test_once_both_agree_both_are_seated_with_new_dice_on_the_same_terms(ana, beto):
    duel = quick_win(ana, beto, jokers=0, max_strength=1500)
    rematch = offer(duel, beto)
    assert (offer(duel, beto), rematch.is_pending) == (rematch, True)
    new = load(offer(duel, ana).pk)
    assert (new.status, new.host, new.guest, new.jokers, new.max_strength) == (Status.PLAYING, beto, ana, 0, None)
    assert new.seed != duel.seed
    assert offer(duel, ana).pk == offer(duel, beto).pk == new.pk


def test_a_declined_offer_is_told_and_gone(ana, beto):
    duel = quick_win(ana, beto)
    challenges.cancel(offer(duel, beto), ana)
    assert beto.notices.latest("pk").kind == "rematch_declined"
    assert offer(duel, ana).is_pending


def test_only_the_players_of_a_finished_duel_can_offer(ana, beto, cleo):
    with refused("no_rematch"):
        offer(quick_win(ana, beto), cleo)
    with refused("no_rematch"):
        offer(table(ana, beto), ana)


@pytest.mark.django_db(transaction=True)
def test_two_offers_at_once_make_one_rematch(ana, beto):
    duel = quick_win(ana, beto)
    together(partial(offer, duel, ana), partial(offer, duel, beto))
    assert Duel.objects.filter(status=Status.PLAYING).count() == 1


def test_an_offer_waits_in_the_lobby_with_its_terms_for_7_days(clock, ana, beto):
    offer(quick_win(ana, beto, jokers=0), ana)
    clock.run(days=6, hours=23)
    assert "wants a rematch Rated 15 minutes Bonus from 64 No jokers Accept" in words(client_of(beto).get("/"))
    clock.run(hours=1)
    assert 'data-action="accept"' not in client_of(beto).get("/").text


def test_no_stranger_gets_the_seat_of_a_rematch_that_one_player_leaves(ana, beto, cleo):
    duel = quick_win(ana, beto)
    offer(duel, ana)
    new = leave(load(offer(duel, beto).pk), beto.pk)
    client_of(cleo).post("/tables/quick/")
    assert (load(new.pk).status, load(new.pk).player_ids) == (Status.VOID, [ana.pk, beto.pk])


@pytest.mark.parametrize("is_played", [True, False])
def test_a_challenges_duel_has_a_rematch_even_if_one_never_rolled(ana, beto, is_played):
    duel = moves(accepted(ana, beto), ana, "roll", "close")
    duel = moves(duel, beto, "roll", "close") if is_played else leave(duel, beto.pk)
    client = client_of(ana)
    assert f"/duels/{duel.pk}/rematch/" in client.get(duel.get_absolute_url()).text
    assert "Offer a rematch" in client.get(f"/duels/{duel.pk}/rematch/").text


def test_offers_after_two_different_duels_meet_and_the_page_that_waits_finds_the_rematch(ana, beto):
    earlier, later = quick_win(ana, beto), quick_win(ana, beto)
    waiting = offer(earlier, beto)
    assert offer(later, ana) == waiting
    assert client_of(beto).get(f"/duels/{earlier.pk}/rematch/?waiting")["HX-Redirect"] == f"/duels/{waiting.pk}/"


def test_a_rematch_shows_its_terms_and_leaves_a_challenge_to_the_same_player_alone(ana, beto):
    duel, other = quick_win(ana, beto, jokers=0), challenge(ana, beto)
    offer(duel, ana)
    assert "Bonus from 64 No jokers Accept" in words(client_of(beto).get(f"/duels/{duel.pk}/rematch/"))
    assert challenges.accept(other, beto).is_accepted
