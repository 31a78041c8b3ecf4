"""The bar of places, and the settings."""

from playwright.sync_api import expect

from tests.browser.windows import text_size
from tests.support.players import make_player

PLACES = ["Sala", "Mi gente", "Peñas", "Torneos", "Más"]
TEXT_SIZE = "(element) => Number.parseFloat(getComputedStyle(element).fontSize)"


def test_a_phone_has_the_places_at_the_bottom_but_not_at_a_table_and_a_desktop_in_its_header(visit, duel):
    phone, desktop = visit(duel.host, phone=True), visit(duel.host)
    for me in (phone, desktop):
        expect(me.find(".places a")).to_have_text(PLACES)
    bar, in_header = (me.find(".places").bounding_box() for me in (phone, desktop))
    assert (bar["y"] + bar["height"], bar["width"], in_header["y"]) == (740, 360, 0)
    for me in (phone, visit(phone=True)):
        expect(me.go(duel.get_absolute_url()).find(".places")).to_be_hidden()


def test_the_language_is_changed_in_the_settings_and_the_page_stays(visit):
    me = visit(make_player(), "/tournaments/", phone=True)
    expect(me.button("English")).to_be_hidden()
    me.button("Ajustes").tap()
    me.button("English").tap()
    expect(me.find("h1")).to_have_text("Tournaments")


def test_large_text_lasts_and_enlarges_the_card_and_the_dice_without_scrolling(visit, duel):
    def sizes():
        me.go(duel.get_absolute_url())
        assert me.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        label = me.find("#card tbody th").last
        return label.evaluate(TEXT_SIZE), me.cell("ones").evaluate(TEXT_SIZE), me.die(0).bounding_box()["width"]

    me = visit(duel.host, phone=True, viewport={"width": 390, "height": 664})
    usual = sizes()
    me.from_the_menu("Ajustes")
    me.page.get_by_label("Letra grande").check()
    assert [large > 1.15 * before for before, large in zip(usual, sizes(), strict=True)] == [True] * 3
    assert me.go("/rules/").find("main").evaluate(TEXT_SIZE) == 20


def test_at_200_per_cent_the_question_stays_in_view_and_the_dice_come_back_after_a_score(visit, duel):
    me = visit(duel.host, duel.get_absolute_url(), phone=True, reduced_motion="reduce")
    with text_size(me, "browser 200%"):
        me.roll()
        me.cell("chance").tap()
        expect(me.find("#hint")).to_be_in_viewport(ratio=1)
        me.cell("chance").tap()
        expect(me.find("[data-action=roll]")).to_be_in_viewport(ratio=0.9)
