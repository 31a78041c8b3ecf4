import json
from random import Random

import pytest
from playwright.sync_api import expect

from duels.rules.card import Rules
from duels.rules.record import Record, RecordedSeat
from tests.support.cards import random_play
from tests.support.duels import EXAMPLE, LOSING, WINNING, finished
from tests.support.fuzz import edited
from tests.support.players import make_player


def test_a_replay_steps_by_buttons_keys_and_links(visit):
    me = visit(path=finished(make_player(), make_player()).get_absolute_url())
    me.link("Ver el análisis").click()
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
    expect(me.find("[data-seed]")).to_be_hidden()
    me.find("#proof summary").click()
    me.link("Comprobar los dados").click()
    rolls = sum(move.startswith("roll") for move in WINNING + LOSING)
    expect(me.find("#rolls-verdict")).to_have_text(f"Las {rolls} tiradas salieron de esta semilla.")
    expect(me.find("#commitment-verdict")).to_have_attribute("data-good", "true")
    me.find("#seed").fill("0" * 64)
    expect(me.find("#commitment-verdict")).to_have_attribute("data-good", "false")
    expect(me.find("#rolls-verdict")).to_have_attribute("data-good", "false")
    expect(me.find("#deals tr:nth-child(4) td:last-child .dice")).to_have_attribute("aria-label", "2 2 3 1 2")


def test_try_again_hides_the_answer_until_i_have_given_mine(visit):
    duel = finished(make_player(), make_player())
    me = visit(duel.guest, f"/duels/{duel.pk}/replay/")
    me.find("[data-open=retry]").first.click()
    expect(me.find("#own-decision .mistake")).to_be_hidden()
    me.find(".scores button").first.click()
    expect(me.find("#own-decision .mistake")).to_be_visible()


def test_the_browser_checks_a_downloaded_record_by_itself(visit):
    me = visit(path="/fairness/")

    def verdict_on(content):
        me.find("#record").set_input_files({"name": "duel.json", "mimeType": "application/json", "buffer": content})
        return expect(me.find("#checked:visible #rolls-verdict, #file-error:visible"))

    verdict_on(json.dumps(EXAMPLE).encode("utf-16")).to_contain_text("son correctos: 328 y 300")
    verdict_on(edited(("seats", 1, "total"), 301)).to_contain_text("las jugadas suman 300")
    verdict_on(edited(("seats", 0, "moves", 1), "roll 6 6 6 6")).to_contain_text("Jugador 1, jugada 2")
    verdict_on(b"{}\n{}").to_contain_text("no es el acta")
    rng = Random(1)
    for _ in range(10):  # the browser's rules agree with the server's
        rules, seed = Rules(rng.choice([63, 64])), rng.randbytes(32)
        plays = [random_play(rules, seed, rng, closing=0.01) for _ in range(2)]
        record = Record(rules, seed, tuple(RecordedSeat("", tuple(played), card) for played, card in plays))
        totals = " y ".join(str(card.total) for _, card in plays)
        verdict_on(json.dumps(record.to_json()).encode()).to_contain_text(f"son correctos: {totals}.")
