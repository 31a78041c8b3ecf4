"""A reload, a second tab, a dropped socket or a restart loses nothing and repeats nothing."""

import signal

import pytest
from playwright.sync_api import expect

from duels.selectors.duels import load
from tests.support.duels import PLAIN, moves, table
from tests.support.players import make_player
from tests.support.sockets import post


def test_a_reload_keeps_the_dice_as_they_were_arranged(visit, duel):
    me = visit(duel.host, duel.get_absolute_url())
    me.roll()
    me.die(3).click()
    faces = me.faces()
    me.page.reload()
    assert (me.faces(), me.kept()) == (faces, [3])


def test_a_second_tab_follows_the_first(visit, duel):
    first, second = (visit(duel.host, duel.get_absolute_url()) for _ in range(2))
    first.roll()
    second.wait_for_dice()
    assert second.faces() == first.faces()
    second.score("chance")
    first.wait_for_box("chance")
    assert load(duel.pk).host_moves == "roll,score chance"


def test_a_move_whose_answer_is_lost_is_made_once_and_the_page_catches_up(visit, duel):
    moves(duel, duel.host, "roll", "score chance")
    me = visit(duel.host)
    cut = []

    def lose_the_first_move(page_side):
        server_side = page_side.connect_to_server()

        def forward(message):
            if '"move"' in message and not cut:
                cut.append(page_side)
                server_side.on_message(lambda _: None)
            server_side.send(message)

        page_side.on_message(forward)

    me.page.route_web_socket("**/ws/duels/**", lose_the_first_move)
    me.go(duel.get_absolute_url())
    me.find("[data-action=roll]").click()
    me.wait_until(lambda: load(duel.pk).seats[0].move_count == 3)
    moves(duel, duel.guest, "roll", "score sixes")
    cut[0].close(code=1000)
    me.wait_for_dice()
    expect(me.cell("sixes", "other")).to_have_attribute("data-state", "scored")
    assert load(duel.pk).host_moves == "roll,score chance,roll"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_roll_made_while_the_server_is_down_is_played_when_it_returns(visit, duel, site, how):
    me = visit(duel.host, duel.get_absolute_url())
    me.roll()
    me.die(0).click()
    kept = me.faces()[0]
    site.stop(how)
    expect(me.find("#offline")).to_be_visible()
    me.find("[data-action=roll]").click()
    expect(me.find("#hint")).to_contain_text("se enviará")
    site.start()
    me.wait_for_dice()
    expect(me.find("#offline")).to_be_hidden()
    assert (load(duel.pk).host_moves, me.kept()) == (f"roll,roll {kept}", [0])


def test_moves_queued_offline_are_dropped_if_another_tab_moved_instead(visit, duel, site):
    moves(duel, duel.host, "roll")
    me = visit(duel.host, duel.get_absolute_url())
    site.stop()
    me.cell("chance").click()
    me.find("[data-action=roll]").click()
    moves(duel, duel.host, "roll 6")
    site.start()
    me.wait_for_dice()
    me.score("chance")
    assert load(duel.pk).host_moves == "roll,roll 6,score chance"


def test_nothing_that_needs_a_script_is_offered_before_it_has_run(visit, duel, site):
    me, held = visit(moves(duel, duel.host, "roll").host, None), []
    me.page.route("**/js/table.*", lambda route: held.append(route))
    me.page.goto(site.url + duel.get_absolute_url(), wait_until="commit")
    expect(me.find("#card")).to_be_visible()
    expect(me.find("#table button:visible, [data-open]:visible")).to_have_count(0)
    me.wait_until(lambda: held)
    held[0].continue_()
    me.roll()
    assert load(duel.pk).host_moves == "roll,roll"


def test_a_watchers_page_becomes_a_players_when_the_seat_is_taken_in_another_tab(visit):
    duel, guest = table(make_player()), make_player()
    me = visit(guest, duel.get_absolute_url())
    post(me.site, f"/duels/{duel.pk}/join/", guest)
    expect(me.find("#table[data-seated]")).to_be_visible()
    me.from_the_menu("Reacciones")
    expect(me.find("#reactions")).to_be_visible()


def test_a_hidden_tabs_title_is_marked_until_the_result_is_seen(visit, duel):
    moves(moves(duel, duel.host, *PLAIN), duel.guest, "roll")
    me = visit(duel.host, duel.get_absolute_url())
    hide = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    expect(me.find("#inbox")).to_have_attribute("data-unread", "0")  # It has read that the guest sat down.
    me.page.evaluate(hide, True)
    expect(me.page).to_have_title("Mesa · Duelo")
    post(me.site, f"/duels/{duel.pk}/give-up/", duel.guest)
    expect(me.page).to_have_title("● Mesa · Duelo")
    me.page.evaluate(hide, False)
    expect(me.page).to_have_title("Mesa · Duelo")
