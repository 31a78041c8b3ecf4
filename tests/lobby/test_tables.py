import re

import pytest
from django.test import Client

from duels.models import Duel
from duels.models.terms import Terms
from duels.selectors.duels import load
from duels.services.play import leave
from tests.support.duels import finished, moves, refused, table
from tests.support.players import client_of, make_player


def press_play(player, duel):
    return client_of(player).post(f"/duels/{duel.pk}/join/", follow=True)


def test_the_terms_are_stored_with_the_table_and_the_next_form_has_the_defaults(ana):
    client = client_of(ana)
    client.post("/tables/", {"max_strength": 1600, "rated": "False", "clock": 300, "bonus_from": 63, "jokers": 0})
    assert Duel.objects.get().terms == Terms(1600, False, 300, 63, 0)
    page = client.get("/").text
    assert 'name="max_strength" value="1600"' not in page
    assert 'name="jokers" value="3" id="id_jokers_0" checked' in page


def test_the_default_terms(ana):
    client_of(ana).post("/tables/")
    assert Duel.objects.get().terms == Terms(None, True, 900, 64, 3)


@pytest.mark.parametrize("form", [{"max_strength": "x"}, {"max_strength": 10**30}, {"clock": 1}, {"jokers": 9}])
def test_bad_terms_reopen_the_window_with_the_reason(ana, form):
    page = client_of(ana).post("/tables/", form).text
    assert "data-show" in page
    assert 'class="error"' in page
    assert not Duel.objects.exists()


@pytest.mark.parametrize(("mu", "seated"), [(1500, True), (1500.4, True), (1500.6, False), (1501, False)])
def test_the_limit_is_inclusive_and_uses_the_displayed_strength(ana, mu, seated):
    duel, player = table(ana, max_strength=1500), make_player(strength=mu)
    page = press_play(player, duel).text
    assert (load(duel.pk).guest == player) is seated
    assert ("up to 1500, and yours is 1501" in page) is not seated


def test_a_late_click_gets_a_message(ana, beto, cleo):
    assert "took that seat first" in press_play(cleo, table(ana, beto)).text
    assert "That table is gone" in press_play(cleo, leave(table(ana), ana.pk)).text


def test_a_host_cannot_take_both_seats(ana):
    duel = table(ana)
    press_play(ana, duel)
    assert load(duel.pk).guest is None


def test_ten_unfinished_cards_are_the_limit(ana, beto):
    duels = [table(ana) for _ in range(10)]
    with refused("too_many_cards"):
        table(beto, ana)
    moves(duels[0], ana, "roll", "close")
    with refused("too_many_tables"):
        table(ana)
    assert table(beto, ana).guest == ana


def test_a_visitor_sees_the_tables_and_is_asked_to_log_in_to_play(ana, client):
    duel = table(ana)
    assert f'data-table="{duel.pk}"' in client.get("/").text
    assert client.post(f"/duels/{duel.pk}/join/").url == f"/accounts/login/?next=/duels/{duel.pk}/"


def test_a_post_without_its_token_is_refused(ana):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ana)
    assert (client.post("/tables/").status_code, Duel.objects.count()) == (403, 0)


def test_a_result_that_came_while_i_was_away_is_a_tap_from_my_lobby(ana, beto):
    duel, client = finished(ana, beto), client_of(ana)
    page = client.get(re.search(r'id="to-results" href="(.*?)"', client.get("/").text)[1]).text
    assert f'href="/duels/{duel.pk}/"' in page
    assert "328 : 300" in page


def test_a_refusal_is_shown_even_if_the_button_was_on_the_answer_to_another(ana, beto, cleo):
    path = f"/duels/{table(ana, beto).pk}/join/"
    page = client_of(cleo).post(path, headers={"Referer": "http://testserver/tables/"}, follow=True)
    assert "took that seat first" in page.text
