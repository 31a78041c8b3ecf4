"""Handling the dice and the card, by mouse and by finger."""

import pytest
from playwright.sync_api import expect

from duels.selectors import load
from lobby.services.tables import join
from tests.support.duels import moves, table
from tests.support.players import make_player


@pytest.fixture
def duel(site):
    return table(make_player(), make_player())


def seated(visit, duel, *played, **options):
    moves(duel, duel.host, *played)
    return visit(duel.host, duel.get_absolute_url(), **options)


def test_a_drop_outside_the_squares_goes_back_and_a_kept_die_is_released_either_way(visit, duel):
    me = seated(visit, duel, "roll")
    home = me.centre(me.die(0))
    me.drag(0, (home[0] + 200, home[1] - 150))
    assert (me.kept(), me.centre(me.die(0))) == ([], pytest.approx(home))
    me.drag(0, me.slot(4))
    me.die(4).click()
    assert me.centre(me.die(0)) == pytest.approx(me.slot(4))
    assert me.centre(me.die(4)) == pytest.approx(me.slot(3))
    me.drag(0, home)
    me.die(4).dblclick()
    assert me.kept() == []


def test_offers_are_underlined_in_green_and_a_strike_is_a_red_x(visit, duel):
    me = seated(visit, duel, "roll", "score yatzy", "roll")
    expect(me.cell("chance")).to_have_css("text-decoration-line", "underline")
    expect(me.cell("chance")).to_have_css("color", "rgb(11, 110, 54)")
    expect(me.cell("yatzy")).to_have_text("X")
    expect(me.cell("yatzy")).to_have_css("color", "rgb(185, 35, 35)")


def test_a_double_click_on_roll_is_one_roll(visit, duel):
    me = seated(visit, duel)
    me.find("[data-action=roll]").dblclick(delay=80)
    me.wait_for_dice()
    me.score("chance")
    assert load(duel.pk).host_moves == "roll,score chance"


def test_another_die_puts_the_first_back_and_a_cancelled_joker_is_not_spent(visit, duel):
    me = seated(visit, duel, "roll", "roll", "roll")
    faces = me.faces()
    me.button("Joker (3)").click()
    me.die(0).click()
    me.die(2).click()
    assert me.faces() == [*faces[:2], faces[2] % 6 + 1, *faces[3:]]
    expect(me.cell("chance")).to_have_text(str(sum(me.faces())))
    me.button("Joker (3)").click()
    expect(me.cell("chance")).to_have_text(str(sum(faces)))
    me.score("chance")
    assert load(duel.pk).seats[0].card.jokers_left == 3


def test_the_opponents_move_does_not_disturb_a_drag(visit, duel):
    me = seated(visit, duel, "roll", "score chance", "roll")
    opponent = visit(duel.guest, duel.get_absolute_url())
    me.page.mouse.move(*me.centre(me.die(2)))
    me.page.mouse.down()
    me.page.mouse.move(*me.slot(1), steps=3)
    opponent.roll()
    expect(me.find("#other-dice .die:not([data-face='0'])")).to_have_count(5)
    me.page.mouse.up()
    assert me.kept() == [2]


def test_a_double_tap_keeps_a_die_without_zooming_and_a_box_takes_two_taps(visit, duel):
    me = seated(visit, duel, "roll", phone=True)
    spot = me.centre(me.die(1))
    me.page.touchscreen.tap(*spot)
    me.page.touchscreen.tap(*spot)
    assert (me.kept(), me.page.evaluate("visualViewport.scale")) == ([1], 1)
    me.cell("chance").tap()
    expect(me.find("#hint")).to_contain_text("Toca otra vez")
    assert load(duel.pk).host_moves == "roll"
    me.cell("chance").tap()
    me.wait_for_box("chance")


@pytest.mark.parametrize("phone", [False, True])
def test_card_dice_squares_and_buttons_are_in_view_without_scrolling(visit, duel, phone):
    me = seated(visit, duel, "roll", "roll", "roll", phone=phone)
    for selector in ("#card", "#tray", "[data-action=roll]", "[data-action=joker]"):
        expect(me.find(selector)).to_be_in_viewport(ratio=1)
    assert me.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_double_click_that_slips_keeps_the_die_once(visit, duel):
    me = seated(visit, duel, "roll")
    x, y = me.centre(me.die(0))
    me.drag(0, (x, y + 8))
    me.page.mouse.click(x, y + 20)
    assert me.kept() == [0]


def test_escape_cancels_a_strike(visit, duel):
    me = seated(visit, duel, "roll")
    me.cell("yatzy").click()
    me.page.keyboard.press("Escape")
    me.cell("yatzy").click()
    expect(me.cell("yatzy")).to_have_attribute("data-armed", "")


@pytest.mark.parametrize("phone", [False, True])
def test_the_dice_stay_put_when_an_opponent_sits_down_and_plays(visit, site, phone):
    duel, guest = table(make_player()), make_player()
    me = seated(visit, duel, "roll", "score chance", "roll", phone=phone)
    place = me.find("#tray").bounding_box()
    moves(join(duel, guest), guest, "roll")
    expect(me.find("#other-dice .die:not([data-face='0'])")).to_have_count(5)
    assert me.find("#tray").bounding_box() == place
