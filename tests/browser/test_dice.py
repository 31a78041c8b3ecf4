"""Handling the dice and the card, by mouse and by finger."""

import pytest
from playwright.sync_api import expect

from duels.selectors.duels import load
from tests.browser.visitor import DESKTOP, PHONE, SIDEWAYS, TABLET
from tests.support.duels import LOSING, WINNING, moves, table
from tests.support.players import make_player
from tests.support.sockets import at_table, post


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


def test_a_double_click_or_a_held_key_on_roll_is_one_roll_and_no_joker(visit, duel):
    me = seated(visit, duel)
    roll = me.find("[data-action=roll]")
    roll.dblclick(delay=80)
    me.wait_for_dice()
    for _ in range(3):  # all but the first are repeats
        me.page.keyboard.down("Enter")
        me.wait_for_dice()
    me.page.keyboard.up("Enter")
    assert load(duel.pk).host_moves == "roll,roll"
    roll.click(position={"x": roll.bounding_box()["width"] - 20, "y": 20})
    me.wait_for_dice()
    me.page.mouse.down(click_count=2)
    me.page.mouse.up(click_count=2)
    expect(me.button("Joker (3)")).to_have_attribute("aria-pressed", "false")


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


def test_a_double_tap_or_a_finger_drag_keeps_a_die_without_zooming_and_a_box_takes_two_taps(visit, duel):
    me = seated(visit, duel, "roll", phone=True)
    spot = me.centre(me.die(1))
    me.page.touchscreen.tap(*spot)
    me.page.touchscreen.tap(*spot)
    assert (me.kept(), me.page.evaluate("visualViewport.scale")) == ([1], 1)
    me.flick(4, me.slot(0))
    expect(me.die(4)).to_have_attribute("data-kept", "true")
    assert me.centre(me.die(4)) == pytest.approx(me.slot(0), abs=1)
    me.cell("chance").tap()
    expect(me.find("#hint")).to_contain_text("Toca otra vez")
    assert load(duel.pk).host_moves == "roll"
    me.cell("chance").tap()
    me.wait_for_box("chance")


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


@pytest.mark.parametrize("screen", [DESKTOP, PHONE, SIDEWAYS, TABLET], ids=["desktop", "phone", "sideways", "tablet"])
def test_all_is_in_view_and_nothing_moves_the_dice(visit, screen):
    duel, guest = table(make_player()), make_player(f"{screen['viewport']['width']:W>20}")
    me = seated(visit, duel, *WINNING[:4], "roll", "roll", reduced_motion="reduce", **screen)
    place = me.find("#tray").bounding_box()

    def check(*selectors):
        assert me.find("#tray").bounding_box() == place
        for selector in ("#card", "#tray", "[data-action=roll]", "#own-clock", *selectors):
            expect(me.find(selector)).to_be_in_viewport(ratio=0.99)

    post(me.site, f"/duels/{duel.pk}/join/", guest)
    with at_table(me.site, duel, guest) as opponent:
        opponent.move("roll")
        expect(me.find("#other-dice .die:not([data-face='0'])")).to_have_count(5)
        check()
        opponent.move(*LOSING[1:8])
    expect(me.find(".last-round")).to_be_attached()
    me.cell("large_straight").click()
    expect(me.find("#hint")).to_contain_text("¿Tachar")
    check("#hint")
    me.roll()
    check("[data-action=joker]")
    assert me.page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]


def test_the_focus_returns_from_a_dialog_to_the_menu_whose_items_were_replaced_meanwhile(visit):
    duel = table(make_player())
    me = seated(visit, duel, "roll")
    me.from_the_menu("Rendirse")
    post(me.site, f"/duels/{duel.pk}/join/", make_player())
    expect(me.find("#ask-react")).to_be_attached()
    me.page.keyboard.press("Escape")
    expect(me.find("#ask-menu")).to_be_focused()


def type_key(me, key, code):
    """As a keyboard does whose layout has `key` at the place that is called `code`."""
    keyboard = me.context.new_cdp_session(me.page)
    for kind in ("keyDown", "keyUp"):
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code})


def test_shortcuts_follow_a_keys_label_and_on_other_alphabets_its_place(visit, duel):
    me = seated(visit, duel, "roll")
    # Dvorak has P and H where QWERTY has R and J, and Turkish F has a dotless i.
    for key, code in [("p", "KeyR"), ("\u0131", "KeyR"), ("h", "KeyJ"), ("&", "Digit1")]:
        type_key(me, key, code)
    assert (len(me.kept()), load(duel.pk).host_moves) == (1, "roll")
    for rolls, (key, code) in enumerate([("r", "KeyO"), ("\N{GREEK SMALL LETTER RHO}", "KeyR")], 2):
        type_key(me, key, code)
        me.wait_until(lambda: load(duel.pk).host_moves.count("roll") == rolls)  # noqa: B023
        me.wait_for_dice()
    joker = me.find("[data-action=joker]")
    keys = [("\N{CYRILLIC SMALL LETTER O}", "KeyJ"), ("\N{THAI CHARACTER MAI EK}", "KeyJ"), ("j", "Digit5")]
    for (key, code), pressed in zip(keys, ["true", "false", "true"], strict=True):
        type_key(me, key, code)
        expect(joker).to_have_attribute("aria-pressed", pressed)
