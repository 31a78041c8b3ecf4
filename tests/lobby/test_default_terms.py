"""The terms of one table have no bearing on the next, and quick play says truly who else is waiting."""

import pytest

from duels.models import Duel
from duels.models.terms import Clock, Terms
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.services import invitations
from lobby.services.departures import block
from tests.support.duels import table
from tests.support.pages import words
from tests.support.players import client_of

UNUSUAL = {"max_strength": 1, "rated": "False", "clock": Clock.FAST, "bonus_from": 63, "jokers": 0, "blind": "on"}


@pytest.fixture
def after_an_unusual_table(ana):
    """Ana's browser."""
    client = client_of(ana)
    client.post("/tables/", UNUSUAL)
    leave(load(Duel.objects.get().pk), ana.pk)
    ana.refresh_from_db()
    return client


def terms_after(client, path):
    return client.post(path, follow=True).context["view"].terms


def test_quick_play_sits_down_with_whoever_waits(after_an_unusual_table, ana, beto):
    waiting = table(beto)
    after_an_unusual_table.post("/tables/quick/")
    assert load(waiting.pk).guest == ana


def test_quick_play_opens_a_table_on_the_default_terms(after_an_unusual_table):
    assert terms_after(after_an_unusual_table, "/tables/quick/") == Terms(None, True, 900, 64, 3, False)


def test_a_bot_plays_on_the_default_rules(after_an_unusual_table):
    assert terms_after(after_an_unusual_table, "/bots/pip/") == Terms(None, False, Clock.LONG, 64, 3, False)


def test_a_guest_who_becomes_host_has_no_limit(after_an_unusual_table, ana, beto):
    assert leave(table(beto, ana, max_strength=1600), beto.pk).max_strength is None


def quick_play_page(player):
    return client_of(player).post("/tables/quick/", follow=True)


@pytest.mark.parametrize("terms", [{"blind": True}, {"rated": False}, {"jokers": 0}, {"clock": Clock.LONG}])
def test_quick_play_leads_to_the_tables_that_wait_on_other_terms(ana, beto, cleo, terms):
    table(beto, **terms), table(cleo, **terms), table(cleo, max_strength=1, **terms), table(ana, **terms)
    page = quick_play_page(ana)
    assert ("2 tables are waiting on other terms" in words(page), "Nobody is free" in words(page)) == (True, False)
    assert 'href="/#tables-title"' in page.text


def test_a_table_with_a_pending_invitation_is_waiting_too(ana, beto, cleo):
    invitations.invite(table(beto), beto, cleo)
    assert "1 other table is waiting" in words(quick_play_page(ana))


def test_a_table_that_shuts_me_out_is_not_called_nobody(ana, beto):
    table(beto, max_strength=1)
    assert "You cannot join the other waiting tables" in words(quick_play_page(ana))


def test_nobody_is_free_when_only_a_blocked_player_waits(ana, beto):
    table(beto, blind=True)
    block(beto, ana)
    assert "Nobody is free" in words(quick_play_page(ana))


def test_the_page_keeps_asking_who_waits_until_somebody_sits_down(ana, beto, cleo):
    client = client_of(ana)
    page = client.post("/tables/quick/", follow=True)
    path = f"/duels/{page.context['view'].id}/others-waiting/"
    assert ("Nobody is free" in words(page), f'hx-get="{path}"' in page.text) == (True, True)
    table(beto, blind=True)
    answer = client.get(path)
    assert ("1 table is waiting on other terms" in words(answer), "every 10s" in answer.text) == (True, True)
    client_of(cleo).post("/tables/quick/")
    assert "every 10s" not in client.get(path).text
