"""Starting a duel on one device, taking turns, and playing again."""

import pytest
from django.test import Client

from duels.models import Duel, Status
from duels.selectors.duels import load
from duels.services.reminders import remind
from tests.support import local
from tests.support.duels import LOSING, PLAIN, WINNING, moves
from tests.support.pages import words
from tests.support.players import copy_of
from tests.support.races import together

pytestmark = pytest.mark.django_db
CURTAIN = 'data-action="pass"'


def player_on(client, duel):
    """The name of whoever can play on the duel's page."""
    view = client.get(duel.get_absolute_url()).context.get("view")
    return view.own.player.name if view and view.playing else None


def score_of(client, duel):
    return words(client.get(f"/duels/{duel.pk}/running-score/"))


def test_the_device_plays_the_first_card_then_none_and_the_second_only_once_it_is_passed(client):
    duel = local.started(client)
    assert player_on(client, duel) == "Zoe"
    moves(duel, duel.host, *WINNING)
    assert player_on(client, duel) is None
    assert CURTAIN in client.get(duel.get_absolute_url()).text
    assert player_on(client, local.passed(client, duel)) == "Yago"


def test_the_device_cannot_be_passed_before_the_first_card_is_done(client):
    duel = local.at_the_curtain(client, card=WINNING[:5])
    assert "has not finished their card" in client.post(f"/duels/{duel.pk}/pass/", follow=True).text
    assert player_on(client, duel) == "Zoe"


def test_passing_twice_changes_nothing(client):
    duel = local.passed(client, local.at_the_curtain(client))
    assert local.passed(client, duel).version == duel.version


@pytest.mark.parametrize("action", ["pass", "again", "discard", "give-up", "leave", "join"])
def test_another_device_can_do_nothing(client, action):
    duel, other = local.at_the_curtain(client), Client()
    local.started(other)
    other.post(f"/duels/{duel.pk}/{action}/")
    assert (load(duel.pk).version, Duel.objects.count()) == (duel.version, 2)


def test_a_damaged_cookie_makes_a_spectator(client):
    duel = local.started(client)
    client.cookies["pairs"] = client.cookies["pairs"].value[:-1]
    assert player_on(client, duel) is None
    assert player_on(client, local.started(client)) == "Zoe"


@pytest.mark.parametrize("card", [[], WINNING[:5], WINNING], ids=["not begun", "begun", "done"])
def test_there_is_no_clock(client, clock, card):
    duel = local.at_the_curtain(client, card=card)
    clock.run(days=6, hours=23)
    remind()
    assert load(duel.pk).version == duel.version


def test_each_player_can_give_up_their_own_card(client):
    duel = local.at_the_curtain(client, card=["roll", "score chance"])
    assert CURTAIN in client.post(f"/duels/{duel.pk}/give-up/", follow=True).text
    moves(local.passed(client, duel), duel.guest, "roll")
    assert "Zoe wins" in words(client.post(f"/duels/{duel.pk}/give-up/", follow=True))


def test_the_first_players_old_page_cannot_give_up_the_second_card(client):
    duel = local.passed(client, local.at_the_curtain(client))
    moves(duel, duel.guest, "roll")
    client.post(f"/duels/{duel.pk}/give-up/", {"side": "host"})
    assert load(duel.pk).is_live


def test_giving_up_before_a_roll_is_refused(client):
    duel = local.started(client)
    assert "You have not rolled yet" in client.post(f"/duels/{duel.pk}/give-up/", follow=True).text


def test_the_start_page_offers_to_resume_only_unfinished_duels(client):
    over, waiting = local.played_out(client), local.at_the_curtain(client, "Xana", "Walter")
    page = client.get("/local/")
    assert (waiting.get_absolute_url() in page.text, over.pk in page.text) == (True, False)
    assert "It is Walter 's turn" in words(page)


def test_discarding_erases_the_cards(client):
    duel = local.at_the_curtain(client)
    assert duel.pk not in client.post(f"/duels/{duel.pk}/discard/", follow=True).text
    assert (load(duel.pk).status, load(duel.pk).host_moves) == (Status.GONE, "")
    assert "That table is gone." in client.get(duel.get_absolute_url()).text


def test_a_finished_duel_cannot_be_discarded(client):
    duel = local.played_out(client)
    client.post(f"/duels/{duel.pk}/discard/")
    assert load(duel.pk).version == duel.version


def test_the_result_names_the_winner_even_if_they_hold_the_device(client):
    duel = local.play_out(client, local.started(client), LOSING, WINNING)
    result = client.get(duel.get_absolute_url()).context["parts"]["result"]
    assert ("Yago</span> wins" in result, "You win" in result) == (True, False)


def test_the_review_has_the_costliest_moments_of_both_cards(client):
    duel = local.play_out(client, local.started(client), PLAIN, LOSING)
    page = client.get(f"/duels/{duel.pk}/replay/")
    assert {seat.seat.player.name for seat, *_rest in page.context["mistakes"]} == {"Zoe", "Yago"}
    assert client.get(f"/duels/{duel.pk}/verdict/").text.startswith("Yago won by")


def test_playing_again_swaps_the_order_and_keeps_the_score_as_it_stood_after_each_duel(client):
    first = local.played_out(client)
    second = local.again(client, first)
    assert player_on(client, second) == "Yago"
    local.play_out(client, second)
    third = local.again(client, first)  # The order follows the latest duel, whichever page has the button.
    assert player_on(client, third) == "Zoe"
    local.play_out(client, third, WINNING, WINNING)
    assert [score_of(client, duel) for duel in (first, second, third)] == [
        "Duels won so far Yago 0 : 1 Zoe",
        "Duels won so far Zoe 1 : 1 Yago",
        "Duels won so far (1 draw) Yago 1 : 1 Zoe",
    ]


def test_typing_the_names_again_starts_a_new_score(client):
    local.played_out(client)
    assert score_of(client, local.played_out(client)).endswith("Yago 0 : 1 Zoe")


@pytest.mark.django_db(transaction=True)
def test_playing_again_from_two_tabs_at_once_starts_one_duel(client):
    path = f"/duels/{local.played_out(client).pk}/again/"
    answers = together(lambda: copy_of(client).post(path), lambda: copy_of(client).post(path))
    assert (len({answer.url for answer in answers}), Duel.objects.count()) == (1, 2)


def test_only_this_devices_lobby_says_that_a_duel_is_unfinished(db, client):
    duel = local.started(client)
    assert ["on-this-device" in each.get("/").text for each in (client, Client())] == [True, False]
    local.play_out(client, duel)
    assert "on-this-device" not in client.get("/").text
