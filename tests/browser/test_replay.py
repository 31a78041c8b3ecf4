import json
from random import Random

import pytest
from playwright.sync_api import expect

from duels.rules.card import Rules
from duels.rules.record import Record, RecordedSeat
from tests.support.cards import as_json, random_play
from tests.support.duels import EXAMPLE, LOSING, WINNING, finished, moves, table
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


@pytest.mark.parametrize("locale", ["es", "en"])
@pytest.mark.parametrize("is_seated", [True, False])
def test_a_small_phone_shows_the_chart_the_verdict_and_the_first_mistakes_dice_at_once(visit, locale, is_seated):
    duel = finished(*(make_player(f"Wenceslao_Ramos_{seat}{locale}{is_seated:d}") for seat in "AB"))
    me = visit(duel.guest if is_seated else None, None, phone=True, locale=locale)
    me.page.set_viewport_size({"width": 375, "height": 553})
    me.go(f"/duels/{duel.pk}/replay/")
    dice = me.find("[data-mistake]").first.locator(".dice")
    for part in (
        me.find("[data-chances]"),
        me.find(".turning-point"),
        me.find(".verdict-sentence"),
        dice.first,
        dice.last,
    ):
        expect(part).to_be_in_viewport(ratio=1)


def test_tapping_the_chart_above_a_rounds_number_goes_to_that_round(visit):
    me = visit(path=finished(make_player(), make_player()).get_absolute_url() + "replay/", phone=True)
    me.wait_until(lambda: me.find(":root[data-ready]").count())
    for number in (9, 1, 13):
        me.page.evaluate("scrollTo(0, 0)")
        across, _ = me.centre(me.find(f'figcaption [data-round="{number}"]'))
        me.page.touchscreen.tap(across, me.centre(me.find(".chart svg"))[1] - 5)
        expect(me.find("#step")).to_contain_text(f"Ronda {number}/13")
        expect(me.find("#own-hand")).to_be_in_viewport(ratio=1)


def test_a_mistakes_title_goes_to_its_roll(visit):
    duel = finished(make_player(), make_player())
    me = visit(duel.guest, f"/duels/{duel.pk}/replay/")
    me.link("Ronda 5, tirada 2 de 3").click()
    expect(me.find("#step")).to_have_text("Ronda 5/13 · tirada 2 de 3")
    expect(me.find("#own-decision")).to_contain_text("Cuesta 6 puntos")


def test_a_finished_player_follows_the_chance_round_by_round(visit):
    duel = table(make_player(), make_player())
    me = visit(duel.host, moves(duel, duel.host, *WINNING).get_absolute_url(), phone=True)
    expect(me.find("#chance")).to_be_hidden()
    moves(duel, duel.guest, *LOSING[:4])
    expect(me.find("#chance")).to_contain_text("Tras 1 ronda")
    moves(duel, duel.guest, *LOSING[4:10])
    expect(me.find("#chance")).to_have_text("Tras 2 rondas de cada uno, tu probabilidad de ganar era del 74%.")
    moves(duel, duel.guest, *LOSING[10:])
    expect(me.find("[data-result]")).to_be_visible()
    expect(me.find("#chance")).to_be_hidden()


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
    expect(me.find("[data-mistake] .two-moves").first).to_be_hidden()
    me.find(".scores button").first.click()
    expect(me.find("[data-mistake] .two-moves").first).to_be_visible()


def test_a_double_click_on_try_again_makes_no_move(visit):
    duel = finished(make_player(), make_player())
    me = visit(duel.guest, f"/duels/{duel.pk}/replay/", phone=True)
    # The script runs in the page, because it must look at the dialog within a fraction of a second.
    is_inert = "button => (button.click(), document.querySelector('#retry-content').inert)"
    expect(me.find("[data-open=retry]").first).to_be_visible()
    assert me.find("[data-open=retry]").first.evaluate(is_inert)
    expect(me.find("#retry-content:not([inert]) .scores")).to_be_visible()


def test_try_again_without_a_connection_says_so_and_leaves_no_empty_dialog(visit):
    duel = finished(make_player(), make_player())
    me = visit(path=f"/duels/{duel.pk}/replay/")
    me.page.route("**/retry/**", lambda route: route.abort("connectionrefused"))
    me.find("[data-open=retry]").first.click()
    expect(me.find(".toast.error")).to_be_visible()
    expect(me.find("#retry")).to_be_hidden()
    me.errors.clear()  # The browser and htmx report the failed request too.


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
        verdict_on(json.dumps(as_json(record)).encode()).to_contain_text(f"son correctos: {totals}.")
