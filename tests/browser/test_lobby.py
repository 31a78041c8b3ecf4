from playwright.sync_api import expect

from duels.models import Duel
from tests.support.duels import table
from tests.support.players import make_player
from tests.support.sockets import post


def test_a_tile_comes_and_goes_live_and_says_when_i_am_too_strong(visit):
    host, guest, strong = visit(make_player()), visit(make_player()), visit(make_player(strength=1501))
    visitor = visit()
    duel_id = host.new_game(max_strength=1500)
    tile = f'[data-table="{duel_id}"]'
    expect(strong.find(tile)).to_contain_text("supera el límite")
    expect(visitor.find(tile)).to_contain_text("Fuerza hasta 1500")
    guest.join(duel_id)
    for watcher in (strong, visitor):
        expect(watcher.find(tile)).to_have_count(0)
    host.go("/")
    expect(host.find(f'#waiting-for-me a[href="/duels/{duel_id}/"]')).to_be_visible()
    host.button("Nuevo juego").click()
    expect(host.find("dialog [name=max_strength]")).to_have_value("")


def test_a_double_click_on_the_form_opens_one_table(visit):
    player = make_player()
    me = visit(player)
    me.button("Nuevo juego").click()
    me.find("dialog[open] [type=submit]").dblclick(delay=15)
    me.duel_id()
    assert Duel.objects.filter(host=player).count() == 1


def test_a_tap_that_was_meant_for_a_table_does_not_decline_an_invitation_that_has_just_arrived(visit):
    player = make_player()
    me = visit(player, phone=True)
    me.page.clock.install()
    me.page.clock.pause_at(me.page.evaluate("Date.now() / 1000") + 1)
    host = make_player()
    post(me.site, f"/duels/{table(host).pk}/invitations/new/", host, status=200, invite=player.username)
    decline = me.button("Rechazar", ".request")
    expect(decline).to_be_visible()
    expect(decline).to_have_css("pointer-events", "none")
    me.page.clock.resume()
    decline.tap()
    expect(me.find(".request")).to_have_count(0)
