import pytest
from playwright.sync_api import expect

from duels.rules.scoring import BOXES
from tests.support.players import PASSWORD, make_player
from tests.support.sockets import post


@pytest.mark.smoke
def test_a_visitor_plays_a_bot_with_tips_reviews_the_duel_and_keeps_it_by_signing_up(visit):
    me = visit(reduced_motion="reduce")
    me.find("[data-bot=pip]").click()
    expect(me.find("#other-plaque")).to_contain_text("BOT")
    for tip in ("keep", "score", "joker"):
        me.roll()
        expect(me.find(".tip:visible")).to_have_attribute("data-tip", tip)
    me.button("Entendido").click()
    expect(me.find(".tip:visible")).to_have_count(0)
    me.score("chance")
    expect(me.find("#other-dice")).to_contain_text("Bot Pip en la ronda 1")
    for box in BOXES[:-1]:
        me.roll()
        me.score(box)

    expect(me.find("#skill-or-luck")).to_contain_text("puntos")
    expect(me.find(".result .primary")).to_have_count(1)
    me.link("Ver el análisis").click()
    expect(me.find("[data-mistake]")).to_have_count(3)
    me.find("[data-mistake] h3 a").first.click()
    expect(me.find("#own-decision")).to_contain_text("Lo mejor:")
    me.button("Reintentar").first.click()
    me.find(".scores button").first.click()
    expect(me.find("#retry-answer [data-grade]")).to_be_visible()

    me.page.go_back()
    me.link("Crea una cuenta para guardar tus duelos").click()
    me.sign_up("Novato")
    me.link("Mis resultados").click()
    expect(me.find(".rows")).to_contain_text("Bot Pip")


def test_a_visitors_open_table_goes_on_when_they_sign_up_in_another_tab(visit):
    me = visit()
    me.find("[data-bot=lola]").click()
    me.roll()
    at_the_table, me.page = me.page, me.context.new_page()
    me.go("/accounts/signup/").sign_up("Pestañas")
    me.page = at_the_table
    expect(me.find("#own-plaque")).to_contain_text("Pestañas")
    expect(me.find("#table[data-playing=true]:not([data-visitor])")).to_be_visible()
    me.score("chance")


def test_a_visitor_plays_on_after_a_restart_and_nothing_sends_them_to_log_in(visit, site):
    me, asked = visit(), []
    me.page.on("response", lambda response: asked.append(response.headers.get("hx-redirect")))
    me.find("[data-bot=max]").click()
    me.roll()
    expect(me.find("#later[data-done]")).to_be_attached()
    site.stop()
    me.cell("chance").click()
    site.start()
    me.wait_for_box("chance")
    me.from_the_menu("Rendirse")
    me.button("Rendirse", "#give-up").click()
    expect(me.find("#play-again")).to_be_visible()
    assert (set(asked), me.link("Nuevo juego").count()) == ({None}, 0)


@pytest.mark.smoke
def test_a_visitor_who_leaves_comes_to_the_lobby(visit):
    me = visit()
    me.find("[data-bot=ada]").click()
    expect(me.find("#own-clock .countdown")).not_to_be_empty()
    me.from_the_menu("Dejar la mesa")
    expect(me.find(".welcome")).to_be_visible()


@pytest.mark.smoke
def test_sign_up_offers_a_name_that_works_and_shows_the_password(visit):
    me = visit(path="/accounts/signup/", phone=True)
    expect(me.find("main input:visible")).to_have_count(2)
    expect(me.find("main")).to_contain_text("Al menos 8 caracteres")
    me.page.fill("[name=username]", "Abuela Pili")
    me.page.fill("[name=password1]", PASSWORD)
    me.button("Mostrar").tap()
    expect(me.find("[name=password1]")).to_have_attribute("type", "text")
    expect(me.button("Usar Abuela_Pili")).to_be_visible()
    me.find("main [type=submit]").tap()
    expect(me.find("[name=password1]")).to_have_value(PASSWORD)
    me.button("Usar Abuela_Pili").tap()
    expect(me.find("#name-check")).to_contain_text("está libre")
    me.find("main [type=submit]").tap()
    expect(me.find("header")).to_contain_text("Abuela_Pili")


def test_quick_play_finds_nobody_and_the_table_waits_while_i_play_a_bot(visit):
    me = visit(make_player())
    me.button("Partida rápida").click()
    waiting = me.duel_id()
    expect(me.find("#found-nobody")).to_contain_text("no hay nadie libre")
    me.button("Mientras, un bot").click()
    me.find("#meanwhile [data-bot=pip]").click()
    expect(me.find("#other-plaque")).to_contain_text("Bot Pip")
    me.roll()
    post(me.site, "/tables/quick/", make_player("Tardona"))
    me.link("Ir al duelo", ".toast").click()
    expect(me.find("#other-plaque")).to_contain_text("Tardona")
    assert (me.duel_id(), me.find("#found-nobody").is_visible()) == (waiting, False)
