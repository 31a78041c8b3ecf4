"""A click counts exactly once."""

import json

from playwright.sync_api import expect

from accounts.models import Measure
from duels.rules.scoring import BOXES
from duels.selectors.duels import load
from lobby.models import Challenge, Invitation
from lobby.services.invitations import invite
from tests.support.duels import WINNING, moves, quick_win, table
from tests.support.players import PASSWORD, make_moderator, make_player, make_player_with_a_real_hash
from tests.support.sockets import post


def test_a_friend_presses_play_once_double_clicks_through_sign_up_and_finishes_the_duel(visit):
    duel = table(make_player("Anfitriona"))
    moves(duel, duel.host, *WINNING)
    friend = visit(path=duel.get_absolute_url())
    friend.button("Jugar").click()
    friend.link("Crear una cuenta").click()
    expect(friend.find("main")).to_contain_text("te sientas a la mesa de Anfitriona")
    for field, value in {"username": "Novata", "password1": PASSWORD}.items():
        friend.page.fill(f"[name={field}]", value)
    assert friend.double_click(friend.find("main [type=submit]")) == 1
    for box in BOXES:
        friend.roll()
        friend.score(box)
    expect(friend.find("[data-result=loss]")).to_contain_text("Novata")
    expect(friend.find("[data-result]")).to_contain_text("Fuerza 1421")


def test_a_double_click_in_the_admin_sends_one_form(visit):
    player = make_player()
    me = visit(make_moderator(), f"/admin/accounts/user/{player.pk}/warn-{player.pk}/")
    me.page.get_by_label("Motivo").fill("No")
    assert me.double_click(me.find(".measure [type=submit]")) == 1
    expect(me.find(".messagelist")).to_contain_text("Hecho")
    assert Measure.objects.filter(player=player).count() == 1


def test_a_ban_leaves_nothing_of_that_player_to_sit_down_at(visit):
    host = make_player()
    duels = [moves(table(host), host, *played) for played in (WINNING, ["roll"], [])]
    lobby, at_the_table = visit(make_player()), visit(make_player(), duels[0].get_absolute_url())
    lobby.find(f"#tables-of-{host.pk} summary").click()
    opened = table(make_player())
    expect(lobby.find(f'[data-table="{opened.pk}"]')).to_be_visible()
    expect(lobby.button("Jugar", f'[data-table="{duels[0].pk}"]')).to_be_visible()
    post(lobby.site, f"/admin/accounts/user/{host.pk}/ban-{host.pk}/", make_moderator(), reason="No")
    expect(lobby.find("main")).not_to_contain_text(host.username)
    expect(at_the_table.find("[data-result=void]")).to_be_visible()
    expect(at_the_table.button("Jugar")).to_have_count(0)


def test_pages_follow_an_invitation_and_a_seat_without_a_reload(visit):
    duel, invitee, guest = table(make_player()), make_player(), make_player()
    path, site = duel.get_absolute_url(), visit(path=None).site
    post(site, f"{path}invitations/new/", duel.host, status=200, invite=invitee.username)
    inbox, host, fan = visit(invitee, "/inbox/"), visit(duel.host, path), visit(make_player(), path)
    host.button("Invitar", "#waiting").click()
    post(site, f"{path}join/", guest)
    expect(host.find("#share")).to_be_hidden()
    expect(inbox.find("#notices")).to_contain_text("ya no está libre")
    expect(fan.button("Jugar")).to_have_count(0)
    post(site, f"{path}leave/", guest)
    expect(host.find("#toasts")).to_contain_text("se fue sin tirar")
    expect(inbox.button("Aceptar", "#notices")).to_be_visible()
    expect(fan.button("Jugar")).to_be_visible()
    post(site, f"{path}invitations/{invitee.pk}/withdraw/", duel.host, status=200)
    expect(inbox.button("Aceptar", "#notices")).to_have_count(0)
    over = quick_win(guest, invitee).get_absolute_url()
    post(site, f"{over}rematch/agree/", guest)
    expect(inbox.button("Aceptar", "#notices")).to_have_count(1)
    post(site, f"/challenges/{Challenge.objects.get(challenger=guest).pk}/cancel/", guest)
    expect(inbox.button("Aceptar", "#notices")).to_have_count(0)


def test_give_up_closes_with_the_card_and_a_lost_request_says_so(visit):
    duel = table(make_player())
    me = visit(duel.host, moves(duel, duel.host, "roll").get_absolute_url())
    me.button("Invitar", "#waiting").click()
    me.page.route("**/invitations/new/", lambda route: route.abort())
    me.find("#invitee").fill("Nadie")
    me.button("Invitar", "#share").click()
    expect(me.find("#share .toast")).to_contain_text("No hay conexión")
    me.errors.clear()  # the browser and htmx report it too
    me.page.keyboard.press("Escape")
    me.from_the_menu("Rendirse")
    post(me.site, f"/duels/{duel.pk}/give-up/", duel.host)
    expect(me.find("#give-up")).to_be_hidden()


def test_new_game_forgets_an_old_error_and_a_toast_works_over_it(visit):
    player, duel = make_player(), table(make_player())
    me = visit(player, "/?new")
    me.find("[name=against][value=player]").check()
    me.find("dialog[open] [type=submit]").click()
    expect(me.find("dialog[open] .error")).to_be_visible()
    me.page.keyboard.press("Escape")
    me.button("Nuevo juego").click()
    expect(me.find("dialog[open] .error")).to_have_count(0)
    expect(visit(path="/watch/").find("#online")).to_contain_text(player.username)
    post(me.site, f"/duels/{duel.pk}/invitations/new/", duel.host, status=200, invite=player.username)
    me.button("Aceptar", ".toast").click()
    assert (me.duel_id(), load(duel.pk).guest) == (duel.pk, player)


def test_my_data_comes_after_the_password(visit):
    player = make_player_with_a_real_hash()
    me = visit(player, "/account/")
    me.link("Descargar todos mis datos").click()
    me.page.fill("[name=password]", PASSWORD)
    with me.page.expect_download() as download:
        me.page.keyboard.press("Enter")
    assert json.loads(download.value.path().read_text())["account"]["username"] == player.username
    expect(me.find("main")).to_contain_text("Tu descarga")


def test_the_second_click_of_a_double_click_does_nothing_on_the_next_page_and_offline_a_press_says_so(visit):
    player = make_player()
    for duel in (table(make_player()) for _ in range(2)):
        invite(duel, duel.host, player)
    me = visit(player, "/inbox/")
    decline = me.button("Rechazar", "#notices")
    decline.first.click()
    expect(decline).to_have_count(1)
    me.page.mouse.move(*me.centre(decline))
    me.page.mouse.down(click_count=2)
    me.page.mouse.up(click_count=2)
    me.context.set_offline(True)
    decline.click()
    expect(me.find("#toasts")).to_contain_text("No hay conexión")
    me.errors.clear()  # the browser reports it too
    assert Invitation.objects.pending().filter(invitee=player).count() == 1


def test_a_page_from_before_a_login_in_another_tab_still_works(visit):
    player, duel = make_player_with_a_real_hash(), table(make_player())
    me = visit(path=duel.get_absolute_url())
    other = me.context.new_page()
    other.goto(f"{me.site.url}/accounts/login/")
    other.fill("[name=login]", player.username)
    other.fill("[name=password]", PASSWORD)
    with other.expect_navigation():
        other.keyboard.press("Enter")
    me.button("Jugar").click()
    me.wait_until(lambda: load(duel.pk).guest == player)


def test_htmx_and_fetch_post_with_a_token_that_has_changed_under_the_page(visit):
    def replace_the_token(letter):
        me.context.add_cookies([{"name": "csrftoken", "value": letter * 32, "url": me.site.url}])

    duel, invitee = table(make_player()), make_player()
    me = visit(duel.host, duel.get_absolute_url())
    me.button("Invitar", "#waiting").click()
    me.find("#invitee").fill(invitee.username)
    replace_the_token("Z")
    me.page.keyboard.press("Enter")
    expect(me.find("#sent")).to_contain_text(invitee.username)
    me.go("/account/")
    replace_the_token("7")
    with me.page.expect_response("**/push/off/") as answer:
        me.find("[data-action=push-off]").dispatch_event("click")
    assert answer.value.ok
