"""What Chromium cannot show: the site in Firefox and in WebKit."""

import json

import pytest
from django.db.models import F

from duels.models import Duel
from duels.rules.scoring import BOXES
from duels.selectors.duels import load
from tests.browser.engines import firefox, webkit, window
from tests.browser.test_layout import IN_PLAY
from tests.browser.windows import FAULTS
from tests.support.duels import EXAMPLE, PLAIN, WINNING, moves
from tests.support.services import wait_for

# Selenium's WebKit driver warns of its own call.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")
in_both = pytest.mark.parametrize("me", [firefox, webkit], indirect=True)

# A try is a socket, or a question over HTTP.
COUNT_TRIES = """
    const seen = (window.seen = {tries: 0, failedSockets: 0}), realFetch = fetch;
    window.fetch = (...args) => (seen.tries++, realFetch(...args));
    window.WebSocket = class extends WebSocket {
        constructor(...args) {
            super(...args);
            seen.tries++;
            seen.failedSockets++;
            this.addEventListener("open", () => seen.failedSockets--);
        }
    };
"""


@pytest.fixture(scope="module")
def me(request, site, tmp_path_factory):
    """The tests share one window of each browser, because starting it takes longer than most of them."""
    with window(request.param, site, tmp_path_factory.mktemp("browser")) as opened:
        opened.sign_up(f"Ana_{request.param.__name__}")
        yield opened


@pytest.fixture
def duel_id(me):
    me.go("/")
    me.click("[data-bot=pip]")
    me.wait_for("[data-die]")
    found = me.driver.current_url.split("/")[-2]
    # Known dice. The bot has played its whole card already, so it gets moves that fit them.
    Duel.objects.filter(pk=found).update(seed=EXAMPLE["seed"], guest_moves=",".join(PLAIN), version=F("version") + 1)
    me.go(f"/duels/{found}/")
    yield found
    assert me.script_errors() == []


def die(place):
    return f'[data-die="{place}"]'


def cell(box):
    return f"[data-seat=own][data-box={box}]"


def moves_of(duel_id):
    return load(duel_id).host_moves.split(",")


def press(me, action):
    # A click elsewhere first: two on one spot would be a double click, whose second half these buttons ignore.
    me.click("[data-seat=other][data-total]")
    me.click(f"[data-action={action}]")


def roll(me, duel_id):
    before = moves_of(duel_id)
    press(me, "roll")
    wait_for(lambda: moves_of(duel_id) != before)
    dice = sorted(load(duel_id).seats[0].card.dice)
    wait_for(lambda: sorted(me.faces()) == dice and me.has(f"{cell('chance')}:not([data-state=open])"))


def score(me, box):
    """Scores it, or strikes it: with rolls left, that takes a second click."""
    is_strike = not me.has(f"{cell(box)}[data-state=offer]")
    for _ in range(1 + is_strike):
        me.click(cell(box))
    me.wait_for(f"{cell(box)}[data-state={'struck' if is_strike else 'scored'}]")


@in_both
def test_a_whole_duel_against_a_bot(me, duel_id):
    roll(me, duel_id)
    first = me.faces()
    me.drag(die(3), '[data-slot="0"]')
    me.wait_for(f"{die(3)}[data-kept=true]")
    me.double_click(die(1))
    me.wait_for(f"{die(1)}[data-kept=true]")
    roll(me, duel_id)
    roll(me, duel_id)

    faces = me.faces()
    place = faces.index(low := min(faces))
    press(me, "joker")
    me.click(die(place))
    me.wait_for(f'{die(place)}[data-face="{low + 1}"]')
    wait_for(lambda: me.text(cell("chance")) == str(sum(faces) + 1))
    score(me, "chance")
    for box in BOXES[:-1]:
        roll(me, duel_id)
        score(me, box)
    me.wait_for("[data-result]", 60)

    keep = "roll {} {}".format(*sorted([first[1], first[3]]))
    rest = [move for box in BOXES[:-1] for move in ("roll", f"score {box}")]
    assert moves_of(duel_id) == ["roll", keep, keep, f"score chance joker {low} {low + 1}", *rest]


@in_both
def test_an_offer_is_underlined_and_a_drag_selects_no_text(me, duel_id):
    roll(me, duel_id)
    style = "return getComputedStyle(document.querySelector(arguments[0])).textDecorationLine"
    assert me.run(style, f"{cell('chance')}[data-state=offer]") == "underline"
    # Onto a square, far past the tray, and from a square that was taken for a die.
    for start, end in [(die(3), '[data-slot="0"]'), (die(1), cell("ones")), ('[data-slot="4"]', cell("chance"))]:
        me.drag(start, end)
        assert me.selection() == "", start


@pytest.mark.parametrize("me", [firefox], indirect=True)
def test_an_outage_costs_few_sockets(me, duel_id, site):
    """Firefox holds a socket back for longer after each one that failed, up to a minute."""
    roll(me, duel_id)
    me.run(COUNT_TRIES)
    site.stop()
    try:
        me.wait_for("#offline:not([hidden])")
        wait_for(lambda: me.run("return seen.tries") >= 6, 90)
    finally:
        site.start()
    me.wait_for("#offline[hidden]", 90)
    assert me.run("return seen.failedSockets") <= 2


@in_both
def test_the_table_fits_each_of_its_arrangements(me, duel_id):
    """These browsers' windows shrink no further than about 500 px."""
    duel = load(duel_id)
    moves(duel, duel.host, *WINNING[:14])
    me.go(f"/duels/{duel_id}/")
    me.wait_for("#own-clock .countdown:not(:empty)")
    for width, height in [(500, 700), (760, 480), (1280, 860)]:
        me.driver.set_window_size(width, height)
        is_at_rest = f"return Math.abs(innerWidth - {width}) < 30 && !document.getAnimations().length"
        wait_for(lambda: me.run(is_at_rest))  # noqa: B023
        assert (
            me.run(f"return (\n{FAULTS})({json.dumps({'within': '#table', 'required': IN_PLAY, 'leastTarget': 28})})")
            == []
        )
        me.run("document.documentElement.style.fontSize = '200%'")
        wait_for(lambda: me.run(is_at_rest))  # noqa: B023
        options = {"within": "#table", "required": IN_PLAY, "leastTarget": 28, "mayScroll": True}
        assert me.run(f"return (\n{FAULTS})({json.dumps(options)})") == []
        me.run("document.documentElement.style.fontSize = ''")
