"""What a visitor asked for is done once they have logged in."""

import re
from html import unescape

import pytest
from django.test import Client

from duels.models import Duel
from duels.selectors.duels import load
from lobby.services.tables import join
from tests.support.duels import moves, table
from tests.support.players import PASSWORD, code_of, log_in, with_second_factor


def press_play(duel):
    return Client().post(f"/duels/{duel.pk}/join/", follow=True)


def log_in_from(page, name):
    form = {"login": name, "password": PASSWORD, "next": page.context["redirect_field_value"]}
    return page.client.post("/accounts/login/", form, follow=True)


def test_the_form_names_the_table_and_logging_in_seats_me_once(ana, beto):
    duel = table(ana)
    page = press_play(duel)
    assert "you sit down at Ana&#x27;s table" in page.text
    assert "data-seated" in log_in_from(page, "Beto").text
    page.client.post(f"/duels/{duel.pk}/leave/")
    assert "toast error" not in page.client.get(duel.get_absolute_url()).text


def test_it_outlasts_the_second_factor(ana, beto):
    duel = table(ana)
    client = log_in_from(press_play(duel), with_second_factor(beto).username).client
    client.post("/accounts/2fa/authenticate/", {"code": code_of()}, follow=True)
    assert load(duel.pk).guest == beto


def test_i_am_told_if_the_seat_was_taken_meanwhile(ana, beto, cleo):
    duel = table(ana)
    page = press_play(duel)
    join(duel, cleo)
    page = log_in_from(page, "Beto")
    assert (page.wsgi_request.path, "took that seat first" in page.text) == (duel.get_absolute_url(), True)


def test_the_headers_link_and_a_change_of_language_keep_the_destination_even_after_an_error(ana):
    duel = table(ana)
    client = press_play(duel).client
    page = client.post("/accounts/signup/", {"username": "x", "next": duel.get_absolute_url()}).text
    assert f'href="/accounts/login/?next=/duels/{duel.pk}/">Log in' in page.partition("<main")[0]
    switch = unescape(re.search(r'formaction="(/language/[^"]*)"', page)[1])
    assert "a la mesa de Ana" in client.post(switch, {"language": "es"}, follow=True).text


@pytest.mark.parametrize("why", ["I logged in for something else", "it is old"])
def test_a_press_is_dropped(clock, ana, beto, why):
    duel = moves(table(ana), ana, "roll", "close")
    client = press_play(duel).client
    if why == "it is old":
        clock.run(hours=2)
    log_in("Beto", client)
    if why != "it is old":
        client.get("/")
    client.get(duel.get_absolute_url())
    assert load(duel.pk).guest is None


@pytest.mark.parametrize("path", ["/tables/quick/", "/tables/", "/bots/pip/"])
def test_the_lobbys_other_buttons_wait_too(ana, path, settings):
    settings.SIGNUP_CODE = "club"  # or a bot would not wait
    page = log_in_from(Client().post(path, follow=True), "Ana")
    assert page.wsgi_request.path == Duel.objects.get(host=ana).get_absolute_url()


def test_a_fragment_that_needs_a_login_takes_the_whole_page_there(ana, client):
    headers = {"HX-Request": "true", "Referer": "http://testserver/leaderboard/"}
    assert client.get("/names/", headers=headers)["HX-Redirect"] == "/accounts/login/?next=/leaderboard/"


def test_the_form_promises_no_seat_that_a_new_account_is_too_strong_for(ana):
    page = press_play(table(ana, max_strength=1400)).text
    assert ("you sit down" in page, "up to 1400. A new account starts at 1500" in page) == (False, True)
