"""`make screenshots`: the gallery at both sizes, in both languages and themes, into screenshots/."""

import pytest
from playwright.sync_api import expect

from tests.browser import gallery
from tests.browser.test_accessibility import exhibition, violations  # noqa: F401 - a fixture
from tests.browser.visitor import SIDEWAYS, TABLET
from tests.support.duels import LOSING, WINNING, moves, table
from tests.support.players import make_player
from tests.support.server import ROOT

pytestmark = [
    pytest.mark.parametrize(("locale", "theme"), [("es", "light"), ("en", "dark")]),
    pytest.mark.parametrize("size", ["desktop", "phone"]),
]


@pytest.fixture
def window(visit, size, locale, theme):
    return lambda *page, **options: visit(*page, phone=size == "phone", locale=locale, color_scheme=theme, **options)


@pytest.fixture
def photograph(size, locale):
    return lambda me, name: me.page.screenshot(path=ROOT / f"screenshots/{size}-{locale}/{name}.png", caret="initial")


def test_photograph_an_empty_site(window, photograph):
    player = make_player()
    for name, path in [("lobby-empty", "/"), ("leaderboard-empty", "/leaderboard/")]:
        me = window(player, path)
        expect(me.find(".empty")).to_be_visible()
        photograph(me, name)


def test_photograph_and_check_every_page(window, photograph, exhibition, theme):  # noqa: F811
    scenes, sessions = exhibition
    me, found = window(None, None, reduced_motion="reduce"), {}
    for name, scene in scenes.items():
        me.page.emulate_media(color_scheme=theme)
        gallery.show(me, scene, sessions)
        photograph(me, name)
        found[name] = violations(me.page)
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_photograph_the_table_on_other_screens(visit, photograph, exhibition, size, locale, theme):  # noqa: F811
    scenes, sessions = exhibition
    label, screen = ("sideways", SIDEWAYS) if size == "phone" else ("tablet", TABLET)
    me = visit(path=None, locale=locale, color_scheme=theme, reduced_motion="reduce", **screen)
    for name in ("table", "table-first", "table-strike", "spectator", "result", "review"):
        gallery.show(me, scenes[name], sessions)
        photograph(me, f"{label}-{name}")


def test_photograph_the_moments(window, photograph):
    duel = table(make_player(), make_player())
    me = window(duel.host, moves(duel, duel.guest, *LOSING).get_absolute_url())
    yatzy = next(number for number, move in enumerate(WINNING, 1) if move.startswith("score yatzy"))
    for name, played in [("yatzy", WINNING[:yatzy]), ("win", WINNING[yatzy:])]:
        moves(duel, duel.host, *played)
        expect(me.find(f"[data-moment={name}]")).to_be_visible()
        me.page.evaluate("document.getAnimations().forEach((each) => (each.pause(), (each.currentTime = 400)))")
        photograph(me, f"moment-{name}")
