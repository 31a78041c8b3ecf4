"""A whole duel by keyboard, by touch and by ear; and play with a slow connection."""

import re
from itertools import cycle

import pytest
from playwright.sync_api import expect

from duels.presenters.labels import BOX_NAMES
from duels.rules.moves import Roll, parse_move
from duels.selectors.duels import load
from tests.support.duels import LOSING, WINNING, moves

SCRIPT = [parse_move(text) for text in WINNING]  # with keeps, releases, jokers, a Yatzy and the bonus
# Notes all that enters a live region, as a screen reader would say it.
LISTEN = """
window.heard = [];
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes)
    if (target.closest?.("[aria-live]")) heard.push(...[...addedNodes].map((node) => node.textContent));
}).observe(document, { childList: true, subtree: true });
"""
DELAY = """
const Real = WebSocket, late = (act) => setTimeout(act, 150);
window.WebSocket = class extends Real {
  send(data) { late(() => super.send(data)); }
  set onmessage(handler) { super.onmessage = handler && ((event) => late(() => handler(event))); }
};
"""
COUNT_NOTES = "window.notes = 0; OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => (notes += 0.5);"


@pytest.fixture
def duel(duel):
    return moves(duel, duel.guest, *LOSING)


def sit(visit, duel, script="", **options):
    me = visit(duel.host, None, **options)
    me.page.add_init_script(script)
    return me.go(duel.get_absolute_url())


def play(duel, *, roll, press, joker, choose):
    """`roll` returns the five faces. The rest is up to each way of playing."""
    faces, kept = [], set()
    for move in SCRIPT:
        if isinstance(move, Roll):
            wanted = set()
            for face in move.keep:
                wanted.add(next(place for place in range(5) if faces[place] == face and place not in wanted))
            for place in sorted(wanted ^ kept):
                press(place)
            faces, kept = roll(), wanted
            continue
        if move.joker:
            joker()
            for _ in range((move.joker.new - move.joker.old) % 6):
                press(faces.index(move.joker.old))
        choose(move.box)
        kept = set()
    assert load(duel.pk).host_moves == ",".join(WINNING)


def test_by_keyboard_alone_with_a_moment_for_the_yatzy_the_bonus_and_the_win(visit, duel):
    me = sit(visit, duel, reduced_motion="reduce")
    key, moments = me.page.keyboard.press, set()

    def roll():
        key("r")
        me.wait_for_dice()
        return me.faces()

    def choose(box):
        for _ in BOX_NAMES:
            if me.page.evaluate("document.activeElement.dataset.box") == box:
                break
            key("ArrowDown")
        key("Enter")
        me.wait_for_box(box)
        moments.add(me.find("#moment").get_attribute("data-moment"))

    play(duel, roll=roll, press=lambda place: key(str(place + 1)), joker=lambda: key("j"), choose=choose)
    expect(me.find("#verdict")).to_be_focused()
    assert moments == {None, "yatzy", "bonus", "win"}


def test_by_touch_alone_on_a_phone(visit, duel):
    me = sit(visit, duel, phone=True, reduced_motion="reduce")
    spots = cycle([0.1, 0.5, 0.9])  # A script is quick enough for two taps on one spot to be a double tap.

    def tap(selector, across=0.5):
        """Where a finger can reach without scrolling."""
        x, y = me.page.evaluate(f"""() => {{
            const {{ x, y, width, height, bottom }} = document.querySelector('{selector}').getBoundingClientRect();
            if (Math.min(width, height) < 44 || bottom > innerHeight || scrollY) throw `{selector}: ${{bottom}}`;
            return [x + width * {across}, y + height / 2];
        }}""")
        me.page.touchscreen.tap(x, y)

    def roll():
        tap("[data-action=roll]", across=next(spots))
        me.wait_for_dice()
        return me.faces()

    def choose(box):
        for _ in range(2):
            tap(f"#own-{box}")
        me.wait_for_box(box)

    def press(place):
        tap(f'[data-die="{place}"]')

    play(duel, roll=roll, press=press, joker=lambda: tap("[data-action=joker]"), choose=choose)
    expect(me.find("[data-result=win]")).to_be_in_viewport()


def test_from_what_a_screen_reader_is_told(visit, duel):
    me = sit(visit, duel, LISTEN, locale="en", reduced_motion="reduce")

    def activate(name):
        me.page.get_by_role("button", name=re.compile(name)).dispatch_event("click")

    def hear(words):
        said = me.page.wait_for_function("words => heard.splice(0).join(' ').match(words)", arg=words)
        return said.json_value()

    def roll():
        activate("^Roll$")
        return [int(face) for face in hear(r"Dice: (\d), (\d), (\d), (\d), (\d)")[1:]]

    def choose(box):
        activate(f"^{BOX_NAMES[box]}: would score")
        last = box == SCRIPT[-1].box
        hear(r"You win!.*328.*1579" if last else rf"{BOX_NAMES[box]}: scored.*Total: \d+.*Opponent, ")

    def press(place):
        activate(f"^Die {place + 1}:")

    play(duel, roll=roll, press=press, joker=lambda: activate(r"^Joker \("), choose=choose)


def test_with_300_ms_of_delay_each_action_shows_before_its_answer_and_fast_ones_are_all_made(visit, duel):
    me = sit(visit, duel, DELAY)

    def shows_at_once(pressed, shown):
        script = "([pressed, shown]) => (document.querySelector(pressed).click(), !!document.querySelector(shown))"
        assert me.page.evaluate(script, [pressed, shown]), pressed

    shows_at_once("[data-action=roll]", ".shaking")
    me.wait_for_dice()
    faces = me.faces()
    shows_at_once('[data-die="0"]', '[data-die="0"][data-kept=true]')
    shows_at_once("#own-chance", "#own-chance[data-sent]")
    me.wait_for_box("chance")
    # All before the first answer: roll, keep, roll, keep, roll, a joker turned three times, a box, and the next roll.
    keys = "for (const key of 'r1r2rj444') document.dispatchEvent(new KeyboardEvent('keydown', { key }));"
    me.page.evaluate(
        f"{keys} document.querySelector('#own-sixes').click(); document.querySelector('[data-action=roll]').click()"
    )
    me.wait_for_box("sixes")
    me.wait_for_dice()
    card = load(duel.pk).seats[0].card
    second = card.rounds[1]
    assert (card.rounds[0].points, [sum(throw.kept) for throw in second.throws]) == (sum(faces), [0, 1, 2])
    assert ((second.joker.new - second.joker.old) % 6, len(card.throws)) == (3, 1)


@pytest.mark.parametrize("earlier", [[], ["roll", "roll"]])
def test_a_box_pressed_before_the_dice_land_can_be_changed_and_is_never_struck_unasked(visit, duel, earlier):
    me = sit(visit, moves(duel, duel.host, *earlier), DELAY)
    roll = "[data-action=roll]"
    press_all = "each => each.forEach((selector) => document.querySelector(selector).click())"
    me.page.evaluate(press_all, [roll, "#own-chance", "#own-yatzy", "#own-yatzy", roll])
    expect(me.find("#hint")).to_contain_text("¿Tachar «Yatzy»")
    assert (load(duel.pk).host_moves, me.find(".shaking, [data-sent]").count()) == (",".join([*earlier, "roll"]), 0)


def test_sound_shortcuts_and_theme_can_be_changed_and_are_remembered(visit, duel):
    me = sit(visit, duel, COUNT_NOTES, color_scheme="light")
    me.roll()
    assert me.page.evaluate("notes") > 0
    me.button("Ajustes").click()
    for label in ("Sonido", "Atajos de teclado"):
        me.page.get_by_label(label, exact=True).uncheck()
    me.page.get_by_label("Oscuro").check()
    me.page.reload()
    me.page.keyboard.press("1")
    me.die(1).click()
    assert (me.kept(), me.page.evaluate("notes")) == ([1], 0)
    expect(me.find(".paper")).to_have_css("background-color", "rgb(29, 38, 34)")


def test_a_first_table_has_its_styles_inside_and_the_next_takes_them_from_the_cache(visit, duel):
    me = sit(visit, duel)
    card = me.find("#card").bounding_box()
    assert me.find("link[rel=stylesheet]").count() == 0
    me.page.wait_for_function("() => document.cookie.includes('styles=')")
    me.go(duel.get_absolute_url())
    fetched = "performance.getEntries().filter((each) => each.name.endsWith('.css')).map((each) => each.transferSize)"
    assert (me.find("style").count(), me.page.evaluate(fetched), me.find("#card").bounding_box()) == (0, [0, 0], card)


def test_the_first_load_of_a_table_is_under_150_kb_and_it_can_go_on_a_home_screen(visit, duel):
    me = sit(visit, duel)
    me.page.wait_for_function("() => document.cookie.includes('styles=')")
    assert me.page.evaluate("performance.getEntriesByType('resource').length") < 12
    loaded = me.page.evaluate("performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)")
    assert 30_000 < loaded < 150_000
    devtools = me.context.new_cdp_session(me.page)
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    assert '"standalone"' in devtools.send("Page.getAppManifest")["data"]
