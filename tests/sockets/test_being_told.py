"""What a page confirms that it has shown decides what is sent, and what is read."""

import pytest

from accounts.models import Delivery
from accounts.notices.outbox import LONGEST_ATTEMPT
from tests.support.duels import PLAIN, quick_win, table
from tests.support.players import client_of, make_player
from tests.support.push import SILENCE
from tests.support.services import wait_for
from tests.support.sockets import Socket, at_table, post
from tests.support.tournaments import opened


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
        wait_for(lambda: unread(duel.host) == 0)


@pytest.mark.parametrize(("at_the_table", "left_unread"), [(True, 0), (False, 1)])
def test_nothing_is_sent_once_any_page_has_shown_it(site, push_service, at_the_table, left_unread):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host)
    path = f"/ws/duels/{duel.pk}/" if at_the_table else "/ws/lobby/"
    with Socket(site, path, duel.host) as page, at_table(site, duel, duel.host, query="&hidden=true") as hidden:
        page.drain()
        hidden.drain()
        sit_down(site, duel)
        page.next("confirm")
        wait_for(lambda: not Delivery.objects.filter(player=duel.host).exists() and unread(duel.host) == left_unread)
    assert (browser.pushes, unread(duel.host)) == ([], left_unread)


@pytest.mark.parametrize("at_the_table", [True, False])
def test_a_page_that_has_dropped_off_the_network_withdraws_and_reads_nothing(site, push_service, at_the_table):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host)
    with Socket(site, f"/ws/duels/{duel.pk}/" if at_the_table else "/ws/lobby/", duel.host) as page:
        page.drain()
        page.confirms = False
        guest = sit_down(site, duel)
        assert wait_for(lambda: browser.texts) == [f"{guest} sat down at your table."]
        assert unread(duel.host) == 1


def test_a_page_that_opens_shows_what_is_still_unsent_and_only_then_withdraws_it(site, push_service):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host, (429, {"Retry-After": "600"}))
    guest = sit_down(site, duel)
    wait_for(lambda: browser.pushes)
    with Socket(site, "/ws/", duel.host) as page:
        page.drain()
        assert f"{guest} sat down" in page.html
        wait_for(lambda: not Delivery.objects.filter(player=duel.host).exists())


def test_a_notice_whose_mail_was_given_up_does_not_come_again_as_a_toast(site):
    notice = table(make_player(), make_player()).host.notices.get()
    Delivery.objects.create(player=notice.player, notice=notice, due_at=None)
    with Socket(site, "/ws/", notice.player) as page:
        page.drain()
    assert ('data-unread="1"' in page.html, "toast" in page.html) == (True, False)


@pytest.mark.parametrize("headers", [{}, {"Sec-Purpose": "prefetch"}, {"HX-Request": "true"}])
@pytest.mark.parametrize("page", ["table", "inbox", "tournament"])
def test_loading_a_page_reads_nothing(site, page, headers):
    duel, tournament = table(make_player(), make_player()), opened(2)
    duel.host.notices.create(kind="readmitted", actor=duel.guest, details={"tournament": tournament.pk})
    path = {"table": duel.get_absolute_url(), "inbox": "/inbox/", "tournament": tournament.get_absolute_url()}[page]
    assert client_of(duel.host).get(path, headers=headers).status_code == 200
    assert unread(duel.host) == 2


@pytest.mark.parametrize("kind", ["seated", "readmitted"])
def test_a_page_reads_its_own_news_from_under_many_later_notices(site, kind):
    duel, tournament = table(make_player(), make_player()), opened(2)
    duel.host.notices.create(kind="readmitted", actor=duel.guest, details={"tournament": tournament.pk})
    for _ in range(25):
        duel.host.notices.create(kind="report_handled")
    path = {"seated": f"/ws/duels/{duel.pk}/", "readmitted": f"/ws/tournaments/{tournament.pk}/"}[kind]
    with Socket(site, path, duel.host) as page:
        page.drain()
        assert wait_for(lambda: duel.host.notices.filter(read=True).first()).kind == kind
    assert unread(duel.host) == 26


def test_the_inbox_reads_what_it_lists_and_nothing_later(site):
    host = quick_win(make_player(), make_player()).host
    seated, _won = host.notices.order_by("pk")
    with Socket(site, "/ws/", host) as page:
        page.send(type="read", up_to=seated.pk)
        page.until('data-unread="1"')
    assert host.notices.get(read=False).kind == "win"


def test_nobody_confirms_or_reads_for_another_player(site):
    notice = table(make_player(), make_player()).host.notices.get()
    Delivery.objects.create(player=notice.player, notice=notice, due_at=None)
    for stranger in (make_player(), None):
        with Socket(site, "/ws/lobby/", stranger) as page:
            page.send(type="shown", notices=[notice.pk])
            page.send(type="read", up_to=notice.pk)
            page.drain()
    assert (unread(notice.player), Delivery.objects.filter(notice=notice).count()) == (1, 1)


def test_a_confirmation_that_names_no_notice_is_refused(site):
    with Socket(site, "/ws/", make_player()) as page:
        for value in (None, "7", [[7]], 10**30, True):
            for message in ({"type": "shown", "notices": value}, {"type": "read", "up_to": value}):
                page.send(**message)
                assert page.next("error")["code"] == "malformed"


def test_a_push_service_that_hangs_holds_up_no_move(site, push_service):
    duel = table(make_player())
    browser = push_service.subscribe(duel.host, SILENCE)
    guest = sit_down(site, duel)
    wait_for(lambda: browser.pushes)
    with at_table(site, duel, guest) as page:
        page.move(*PLAIN[:6])
    delivery = Delivery.objects.get(player=duel.host)
    assert (delivery.attempts, delivery.due_at - delivery.made_at >= LONGEST_ATTEMPT) == (1, True)  # still under way
