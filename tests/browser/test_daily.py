"""The daily duel in two time zones, on a site whose clock the tests set."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from config.setup.data_folder import write_atomically
from duels.rules.scoring import BOXES
from tests.support import daily
from tests.support.duels import WINNING
from tests.support.players import make_player
from tests.support.services import wait_for
from tests.support.sockets import Socket
from tests.support.staged_site import STAGED

NOON = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) + timedelta(days=2)
BUTTON = "[data-action=daily]"
# UTC+13 and UTC-8, the whole year round.
EAST, WEST = "Pacific/Tongatapu", "Pacific/Pitcairn"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


@pytest.fixture(scope="module")
def site_options(tmp_path_factory):
    clock_file = tmp_path_factory.mktemp("clock") / "ahead"
    clock_file.write_text("0")
    return STAGED | {"CLOCK_FILE": clock_file}


def set_clock(site, to):
    write_atomically(site.env["CLOCK_FILE"], str(to.timestamp() - time.time()).encode())

    def has_followed():
        with Socket(site, "/ws/") as page:
            page.send(type="ping")
            return abs(page.next("pong")["now"] / 1000 - to.timestamp()) < 60

    wait_for(has_followed)


def play_and_share(me, boxes):
    me.find(BUTTON).click()
    for box in boxes:
        me.roll()
        me.score(box)
    expect(me.find("[data-share]")).to_be_attached()
    me.find("#share-result").click()
    expect(me.find("#share-result")).to_have_text("Copiado" if me.locale == "es" else "Copied")
    shared = me.page.evaluate("navigator.clipboard.readText()")
    assert shared == me.find("[data-share]").text_content()
    return shared.splitlines()


def test_two_players_in_different_zones_play_their_own_evenings_dice_and_share_them(site, visit):
    day = NOON.date().isoformat()
    set_clock(site, NOON - timedelta(hours=5))
    east = visit(make_player("Losa"), timezone_id=EAST, **CLIPBOARD)
    west = visit(make_player("Wendy"), timezone_id=WEST, locale="en", phone=True, **CLIPBOARD)
    expect(east.find(BUTTON)).to_have_attribute("data-date", day)
    expect(west.find(BUTTON)).to_have_attribute("data-date", (NOON - timedelta(days=1)).date().isoformat())
    first = play_and_share(east, BOXES)
    assert first[:2] == [f"Duelo del día {day}", f"Total: {east.total()} · Puesto: 1 de 1"]
    assert (len(first[3]), first[4]) == (13, f"{site.url}/daily/{day}/?language=es")

    set_clock(site, NOON + timedelta(hours=16))
    west.page.goto(first[4])
    expect(west.find(".ranking")).to_contain_text("Losa")
    expect(west.find(".to-card")).to_have_count(0)
    second = play_and_share(west, BOXES[::-1])
    assert second[0].endswith(day)
    assert west.find("[data-commitment]").text_content() == east.find("[data-commitment]").text_content()
    west.link("Ranking").click()
    expect(west.find("#spread .marked")).to_be_visible()
    west.find(".to-card[href*=Losa]").click()
    assert west.total("other") == east.total()
    west.find(".follow").click()
    expect(west.find(".follow")).to_contain_text("Unfollow")

    set_clock(site, NOON + timedelta(hours=25, minutes=1))
    west.go(f"/daily/{day}/").link("Check the dice").click()
    for verdict in ("commitment", "rolls"):
        expect(west.find(f"#{verdict}-verdict")).to_have_attribute("data-good", "true")
    west.go(f"/daily/{day}/").button("Play as practice").click()
    west.roll()
    expect(west.find("#actions")).to_contain_text("Practice")


@pytest.mark.parametrize(("path", "days"), [("/", 5), ("/daily/", 8)])
def test_a_page_that_stays_open_across_midnight_offers_the_new_duel_without_a_reload(site, visit, path, days):
    midnight = NOON + timedelta(days=days, hours=20)
    old_date = (midnight - timedelta(days=1)).date()
    player = daily.card(make_player(), *WINNING, on=old_date).host
    set_clock(site, midnight - timedelta(minutes=5))
    me = visit(player, path, timezone_id=WEST)
    expect(me.find(BUTTON)).to_have_text("Mi tarjeta")
    expect(me.find("[data-then=new_day]")).to_contain_text("4:")
    me.page.evaluate("window.isTheSamePage = true")
    set_clock(site, midnight - timedelta(seconds=2))
    me.page.evaluate("dispatchEvent(new Event('online'))")  # which asks for the server's time, as it does by itself
    expect(me.find(BUTTON)).to_have_attribute("data-date", midnight.date().isoformat())
    expect(me.find(BUTTON)).to_have_text("Empezar" if path == "/" else "Jugar el de hoy")
    expect(me.find("[aria-labelledby=daily-title]")).to_contain_text("Racha: 1 día")
    assert me.page.evaluate("window.isTheSamePage")
