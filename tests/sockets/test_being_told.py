"""Whether a page is in view decides what is sent, and what is read."""

import pytest

from accounts.models import Delivery
from accounts.outbox import LONGEST_ATTEMPT
from tests.support.duels import PLAIN, table
from tests.support.players import client_of, make_player
from tests.support.push import SILENCE
from tests.support.services import wait_for
from tests.support.sockets import Socket, at_table, post


def sit_down(site, duel):
    guest = make_player()
    post(site, f"/duels/{duel.pk}/join/", guest)
    return guest


def unread(player):
    return player.notices.filter(read=False).count()


def test_with_the_tab_closed_i_am_told_that_somebody_sat_down(site, push_service):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host)
    with at_table(site, duel, duel.host) as page:
        page.drain()
    guest = sit_down(site, duel)
    assert wait_for(lambda: browser.texts) == [f"{guest} sat down at your table."]


@pytest.mark.parametrize("from_the_start", [True, False])
def test_with_the_tab_hidden_i_am_told_and_it_is_read_only_once_in_view(site, push_service, from_the_start):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host)
    with at_table(site, duel, duel.host, query="&hidden=true" * from_the_start) as page:
        if not from_the_start:
            page.send(type="view", hidden=True)
        page.drain()
        sit_down(site, duel)
        page.until('data-unread="1"')
        wait_for(lambda: browser.pushes)
        assert unread(duel.host) == 1
        page.send(type="view", hidden=False)
        page.until('data-unread="0"')
        assert unread(duel.host) == 0


@pytest.mark.parametrize(("at_the_table", "left_unread"), [(True, 0), (False, 1)])
def test_nothing_is_sent_while_any_page_is_in_view(site, push_service, at_the_table, left_unread):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host)
    path = f"/ws/duels/{duel.pk}/" if at_the_table else "/ws/lobby/"
    with Socket(site, path, duel.host) as page, at_table(site, duel, duel.host, query="&hidden=true") as hidden:
        page.drain()
        hidden.drain()
        sit_down(site, duel)
        hidden.next("news")
        wait_for(lambda: not Delivery.objects.filter(player=duel.host).exists())
    assert (browser.pushes, unread(duel.host)) == ([], left_unread)


def test_an_inbox_that_reloads_itself_unseen_reads_nothing(site):
    host = table(make_player(), make_player()).host
    client_of(host).get("/inbox/", headers={"Duelo-Hidden": "true"})
    assert unread(host) == 1


def test_a_push_service_that_hangs_holds_up_no_move(site, push_service):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host, SILENCE)
    guest = sit_down(site, duel)
    wait_for(lambda: browser.pushes)
    with at_table(site, duel, guest) as page:
        page.move(*PLAIN[:6])
    delivery = Delivery.objects.get(player=duel.host)
    assert (delivery.attempts, delivery.due_at - delivery.made_at >= LONGEST_ATTEMPT) == (1, True)  # still under way
