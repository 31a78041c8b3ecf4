"""From 320x548 up, the lobby's first screen has what waits for me, "Nuevo juego" and somebody to play."""

import pytest
from playwright.sync_api import expect

from accounts.models import Notice
from accounts.players import following
from duels.models import Duel
from duels.services.bots import BOTS
from lobby.services import bots
from lobby.services.invitations import invite
from tests.browser.test_layout import widest
from tests.browser.windows import A_FEW, ENLARGED, FAULTS, PREFERENCE, WINDOWS, Findings
from tests.support import local
from tests.support.challenges import challenge
from tests.support.duels import moves, table
from tests.support.players import client_of

# Something counts as seen if a press at its top and at its bottom would reach it, so the bar must not cover it.
UNSEEN = """(selectors) => selectors.filter((selector) => {
  const element = document.querySelector(selector);
  const { left, width, top, bottom } = element.getBoundingClientRect();
  return ![top + 1, bottom - 1].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}).map((selector) => `${selector} is not on the first screen`)"""
FIRST_TABLE = "[data-table] .play"
LOBBY_EDGES = [(735, 548), (736, 548), (759, 548), (761, 548), (548, 479), (548, 480), (548, 547)]


@pytest.fixture(params=["es", pytest.param("en", marks=pytest.mark.release)])
def sweep(request, visit):
    Duel.objects.filter(status="waiting").update(status="gone", void_at=None)  # the tables of earlier tests

    def check(player, *first_screen, cookies=()):
        Notice.objects.update(read=True)  # Their toasts would pass by themselves.
        me, found = visit(player, None, locale=request.param, has_touch=True, reduced_motion="reduce"), Findings()
        me.context.add_cookies([{"name": each.key, "value": each.value, "url": me.site.url} for each in cookies])
        me.go("/")
        expect(me.find("[data-deadline]:empty")).to_have_count(0)

        def faults(*window):
            return me.page.evaluate(FAULTS, {"within": "body"})

        found.look(me, WINDOWS + LOBBY_EDGES, "", lambda *_: faults() + me.page.evaluate(UNSEEN, first_screen))
        for size in (*ENLARGED, PREFERENCE):
            found.look(me, A_FEW, size, faults)
        found.check()
        return me

    return check


def test_with_twenty_unfinished_duels_some_challenges_and_twenty_four_hosts(sweep):
    player, hosts = widest(), [widest() for _ in range(24)]
    for host in hosts:
        table(host, max_strength=1900, blind=True, jokers=0, bonus_from=63)
    for number in range(20):
        moves(table(player, hosts[number]) if number < 9 else bots.start(player, BOTS["pip"]), player, "roll")
    for host in hosts[:3]:
        challenge(host, player, blind=True, jokers=0)
    me = sweep(player, "[data-action=accept]", "a[id^=mine-]", "#ask-new-game", FIRST_TABLE)
    me.page.set_viewport_size({"width": 320, "height": 548})
    assert me.page.evaluate("document.documentElement.scrollHeight") < 3 * 548
    me.find("#all-tables").click()
    expect(me.find("[data-table]:visible")).to_have_count(24)


def test_with_three_duels_and_one_on_this_device(sweep):
    player = widest()
    table(widest())
    for _ in range(5):
        table(player, widest())
    device = client_of(player)
    local.at_the_curtain(device, "Ana", "Beto")
    sweep(player, "#on-this-device", "a[id^=mine-]", "#ask-new-game", FIRST_TABLE, cookies=[device.cookies["pairs"]])


def test_with_tables_and_challenges_of_my_own_on_the_longest_terms(sweep):
    player, terms = widest(), {"blind": True, "jokers": 0, "bonus_from": 63}
    table(widest())
    challenge(player, widest(), **terms), challenge(player, **terms)
    for _ in range(2):
        own = table(player, max_strength=1900, **terms)
        invite(own, player, widest()), invite(own, player, widest())
    sweep(player, "#ask-new-game", FIRST_TABLE)
    table(player, max_strength=1900, **terms), challenge(widest(), player, **terms)
    sweep(player, "[data-action=accept]", "#ask-new-game", FIRST_TABLE)


def test_with_no_table_to_join_my_people_come_first(sweep):
    player, friend = widest(), widest()
    table(player), table(widest(), max_strength=1), challenge(widest(), player)
    following.follow(player, friend)
    sweep(player, "[data-action=accept]", "#ask-new-game", "#my-people .button")


def test_with_ten_cards_or_no_people_a_bot_comes_first(sweep):
    player = widest()
    sweep(player, "#ask-new-game", "[data-bot]", "#quick-play")
    for _ in range(10):
        table(player, widest())
    table(widest())
    sweep(player, "a[id^=mine-]", "#ask-new-game", "[data-bot] img")


def test_somebody_who_is_not_logged_in_sees_the_dice_and_rolls_with_one_tap(sweep):
    table(widest())
    me = sweep(None, ".welcome .dice", "#first-roll")
    earlier = Duel.objects.filter(kind="visitor").count()
    me.find("#first-roll").dblclick(delay=15)
    me.duel_id()
    me.wait_for_dice()
    expect(me.cell("chance")).to_have_attribute("data-state", "offer")
    assert Duel.objects.filter(kind="visitor").count() == earlier + 1
