from playwright.sync_api import expect

from tests.support.duels import moves, table
from tests.support.players import make_moderator, make_player
from tests.support.sockets import post


def test_a_report_leads_to_a_ban_that_ends_the_players_live_session(visit):
    duel = table(make_player("Tramposo"), make_player())
    moves(duel, duel.guest, "roll", "score chance")
    cheat, reporter = (visit(player, duel.get_absolute_url()) for player in (duel.host, duel.guest))
    cheat.roll()
    reporter.from_the_menu("Denunciar")
    reporter.page.get_by_label("¿Cuál es el problema?").select_option("Trampas")
    reporter.button("Enviar la denuncia").click()
    expect(reporter.find("#toasts")).to_contain_text("Gracias")

    moderator = visit(make_moderator(), "/admin/")
    moderator.link("1 Denuncias pendientes").click()
    moderator.find("#result_list tbody th a").click()
    expect(moderator.link("Ir al duelo")).to_be_visible()
    moderator.link("Expulsar").click()
    moderator.page.get_by_label("Motivo").fill("Usa un programa")
    moderator.button("Expulsar").click()
    expect(moderator.find(".messagelist")).to_contain_text("Hecho")

    expect(cheat.find("main")).to_contain_text("Te expulsaron")
    expect(cheat.find("#reason")).to_have_text("Usa un programa")
    expect(reporter.find("#toasts")).to_contain_text("atendió tu denuncia")
    expect(reporter.find("[data-result=void]")).to_contain_text("suspendió o expulsó")


def rename_and_warn(me, player):
    expect(me.find("#later[data-done]")).to_be_attached()
    moderator, page = make_moderator(), f"/admin/accounts/user/{player.pk}"
    post(me.site, f"{page}/rename-{player.pk}/", moderator, reason="Rude", name=f"Amable{player.pk}")
    post(me.site, f"{page}/warn-{player.pk}/", moderator, reason="Mind your manners. " * 15)
    expect(me.find(".toast").last).to_contain_text("Mind your manners")
    expect(me.find("#me > :last-child")).to_have_text(f"Amable{player.pk}")


def test_on_a_phone_the_latest_notice_shows_and_keeps_off_the_card_and_the_clock(visit, duel):
    me = visit(duel.host, duel.get_absolute_url(), phone=True)
    me.roll()
    rename_and_warn(me, duel.host)
    assert (me.find(".toast").count(), me.find(".toast:visible").count()) == (2, 1)
    plaque, toast, card = (me.find(each).bounding_box() for each in ("#own-plaque", ".toast:visible", "#card"))
    assert plaque["y"] + plaque["height"] <= toast["y"] <= card["y"] - toast["height"]


def test_on_a_desktop_notices_keep_off_the_card(visit, duel):
    me = visit(duel.host, duel.get_absolute_url())
    me.roll()
    rename_and_warn(me, duel.host)
    toasts = me.find("#toasts").bounding_box()
    assert toasts["x"] + toasts["width"] <= me.find(".table .card").bounding_box()["x"]


def test_on_a_phone_a_list_starts_on_the_first_screen_and_a_wide_name_keeps_to_its_column(visit):
    table(make_player("W" * 20), make_player())
    me = visit(make_moderator(), "/admin/duels/duel/", phone=True, viewport={"width": 375, "height": 553})
    expect(me.find("#result_list tbody tr").first).to_be_in_viewport()
    assert me.find(".field-host").first.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
