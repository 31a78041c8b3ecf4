from playwright.sync_api import expect

from tests.support.duels import moves, table
from tests.support.players import make_moderator, make_player
from tests.support.sockets import post


def test_a_report_leads_to_a_ban_that_ends_the_players_live_session(visit):
    duel = table(make_player("Tramposo"), make_player())
    moves(duel, duel.guest, "roll", "score chance")
    cheat, reporter = (visit(player, duel.get_absolute_url()) for player in (duel.host, duel.guest))
    cheat.roll()
    reporter.link("Denunciar").click()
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

    expect(cheat.find("main")).to_contain_text("Te han expulsado")
    expect(cheat.find("#reason")).to_have_text("Usa un programa")
    expect(reporter.find("#toasts")).to_contain_text("ha atendido tu denuncia")
    expect(reporter.cells("struck", "other")).to_have_count(13)


def test_a_new_name_reaches_the_header_and_no_notice_covers_a_box_on_a_phone(visit, duel):
    me, moderator, player = visit(duel.host, duel.get_absolute_url(), phone=True), make_moderator(), duel.host.pk
    me.roll()
    post(me.site, f"/admin/accounts/user/{player}/warn-{player}/", moderator, reason="Mind your manners. " * 9)
    post(me.site, f"/admin/accounts/user/{player}/rename-{player}/", moderator, reason="Rude", name="Amable")
    expect(me.find(".menu summary")).to_have_text("Amable")
    assert (me.find(".toast").count(), me.find(".toast:visible").count()) == (2, 1)
    me.page.touchscreen.tap(*me.centre(me.cell("ones")))
    expect(me.cell("ones")).to_have_attribute("data-armed", "")
