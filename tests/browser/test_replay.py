import pytest
from playwright.sync_api import expect

from tests.support.duels import LOSING, WINNING, finished
from tests.support.players import make_player


def test_a_replay_steps_by_buttons_keys_and_links(visit):
    me = visit(path=finished(make_player(), make_player()).get_absolute_url())
    me.link("Análisis: ¿acierto o suerte?").click()
    expect(me.find("#step")).to_contain_text("tirada 1 de 3")
    me.button("Paso siguiente").click()
    expect(me.find("#own-hand")).to_contain_text("Guardó 6 y tiró")
    expect(me.find("#other-hand")).to_contain_text("Guardó 4 y tiró")
    me.page.keyboard.press("ArrowRight")
    me.page.keyboard.press("ArrowRight")
    assert (me.total(), me.total("other")) == (25, 19)
    me.page.keyboard.press("End")
    assert (me.total(), me.total("other")) == (328, 300)
    me.link("7").click()
    me.page.reload()
    expect(me.find("#step")).to_contain_text("Ronda 7/13")
    expect(me.cells("scored")).to_have_count(6)


def test_each_rounds_number_stands_under_its_point_of_the_chart(visit):
    me = visit(path=finished(make_player(), make_player()).get_absolute_url() + "replay/", phone=True)
    plot = me.find(".chart svg").bounding_box()
    centres = [me.centre(mark)[0] for mark in me.find(".chart figcaption span").all()]
    assert centres == pytest.approx([plot["x"] + plot["width"] * number / 13 for number in range(14)], abs=1)


def test_the_browser_checks_a_duels_dice_and_notices_another_seed(visit):
    me = visit(path=finished(make_player(), make_player()).get_absolute_url())
    me.link("Comprobar los dados").click()
    rolls = sum(move.startswith("roll") for move in WINNING + LOSING)
    expect(me.find("#rolls-verdict")).to_have_text(f"Las {rolls} tiradas salieron de esta semilla.")
    expect(me.find("#commitment-verdict")).to_have_attribute("data-good", "true")
    me.find("#seed").fill("0" * 64)
    expect(me.find("#commitment-verdict")).to_have_attribute("data-good", "false")
    expect(me.find("#rolls-verdict")).to_have_attribute("data-good", "false")
    expect(me.find("#deals tr:nth-child(4) td:last-child .dice")).to_have_attribute("aria-label", "2 2 3 1 2")
