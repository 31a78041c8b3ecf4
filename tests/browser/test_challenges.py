"""Challenges, from "Nuevo juego" or a profile to the first roll."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from threading import Event

import pytest
from playwright.sync_api import expect

from config.setup.data_folder import write_atomically
from duels.models import Duel
from duels.models.terms import Clock, Terms
from duels.selectors.duels import load
from lobby.models import Challenge
from tests.support.players import make_player
from tests.support.services import wait_for
from tests.support.sockets import Socket, post, session_of
from tests.support.staged_site import STAGED

DAY = 24 * 3600


@pytest.fixture(scope="module")
def site_options(tmp_path_factory):
    clock_file = tmp_path_factory.mktemp("clock") / "ahead"
    clock_file.write_text("0")
    return STAGED | {"CLOCK_FILE": clock_file}


def let_a_day_pass(site):
    write_atomically(site.env["CLOCK_FILE"], str(DAY).encode())

    def has_followed():
        with Socket(site, "/ws/") as page:
            page.send(type="ping")
            return page.next("pong")["now"] / 1000 > time.time() + DAY - 60

    wait_for(has_followed)


@contextmanager
def strangers_pressing_quick_play(site):
    """Yields the list of presses so far, and a list to which the test adds other buttons for them to press."""
    sessions, presses, stop = [session_of(make_player()) for _ in range(7)], [], Event()
    targets = []

    def press():
        for session in cycle(sessions):
            for path in ["/tables/quick/", *targets]:
                post(site, path, session=session)
            presses.append(session)
            if stop.wait(0.15):
                return

    with ThreadPoolExecutor(1) as pool:
        pressing = pool.submit(press)
        try:
            yield presses, targets
        finally:
            stop.set()
        pressing.result()


def chosen(visitor, name):
    return visitor.find(f"dialog[open] [name={name}]:checked")


def test_a_player_is_challenged_from_their_profile_and_the_challenger_is_taken_to_the_duel(visit):
    ana, beto = make_player(), make_player()
    other = visit(beto)
    expect(visit(path="/watch/").find("#online")).to_contain_text(beto.username)
    me = visit(ana, beto.get_absolute_url())
    me.find("[data-action=challenge]").click()
    expect(chosen(me, "clock")).to_have_value(str(Clock.NORMAL))
    assert me.double_click(me.find("dialog[open] [type=submit]")) == 1
    expect(me.find("main")).to_contain_text("Tu reto está enviado")
    expect(other.find(".toast")).to_contain_text("15 minutos")
    other.find("[data-action=accept]").click()
    assert me.duel_id() == other.duel_id() == Challenge.objects.get(challenger=ana).pk
    me.page.go_back()
    expect(me.link("Ir al duelo")).to_be_visible()


def test_new_game_asks_against_whom_and_its_clock_follows_until_one_is_chosen(visit):
    player, online, away = make_player(), make_player(), make_player()
    visit(online)
    me = visit(player, "/watch/", phone=True)
    expect(me.find(f"#challenge-{online}")).to_have_attribute("href", f"/players/{online}/challenge/")
    me.go("/").button("Nuevo juego").click()
    expect(me.find("[name=opponent]")).to_be_hidden()
    expect(me.find("[name=blind]")).to_be_hidden()
    me.page.fill("[name=max_strength]", "-5")  # It would hold the form up, if it still counted once hidden.
    me.find("[name=against][value=player]").check()
    for name, clock in [(online, Clock.NORMAL), (away, Clock.LONG)]:
        me.page.fill("[name=opponent]", name.username)
        expect(me.find("#opponent-note")).to_contain_text(name.username)
        expect(chosen(me, "clock")).to_have_value(str(clock))
    me.find(f"[name=clock][value='{Clock.FAST}']").check()
    me.page.fill("[name=opponent]", online.username)
    expect(me.find("#opponent-note")).to_contain_text(online.username)
    me.find(".more-terms summary").click()
    me.find("[data-preset]").get_by_text("Clásico").click()
    expect(me.find(".more-terms summary")).to_contain_text("Bonus desde 63 · Sin jokers", use_inner_text=True)
    me.find("dialog[open] [type=submit]").click()
    expect(me.find("main")).to_contain_text("Tu reto está enviado")
    assert Challenge.objects.get(opponent=online).terms == Terms(None, True, Clock.FAST, 63, 0, False)


def test_a_link_is_accepted_through_sign_up_a_day_later_while_strangers_press_quick_play(site, visit):
    """It comes last, because it leaves the server's clock a day ahead."""
    player = make_player()
    with strangers_pressing_quick_play(site) as (presses, also_tried):
        me = visit(player, phone=True)
        me.button("Nuevo juego").click()
        me.find("[name=against][value=link]").check()
        me.find("dialog[open] [type=submit]").click()
        link = me.find("#share-link").input_value()
        me.page.goto("about:blank")
        let_a_day_pass(site)

        sister = visit(path=link.removeprefix(site.url), phone=True)
        expect(sister.find("main")).to_contain_text(f"{player} te reta")
        expect(sister.find("main .terms")).to_contain_text("3 días")
        sister.find("[data-action=accept]").click()
        sister.sign_up("Hermana")
        duel_id = sister.duel_id()
        also_tried.append(f"/duels/{duel_id}/join/")
        sister.roll()
        sister.score("chance")
        so_far = len(presses)
        sister.wait_until(lambda: len(presses) > so_far + 7)

        me.go("/").find(f"#mine-{duel_id}").click()
        assert me.duel_id() == duel_id
        me.roll()
    duel = load(duel_id)
    assert (duel.host, duel.guest.username, duel.status) == (player, "Hermana", "playing")
    assert me.faces() == list(duel.seats[1].card.rounds[0].throws[0].dice)
    assert Duel.objects.filter(kind="table", status="playing").count() >= 3  # The strangers did meet each other.
    latecomer = visit(path=link.removeprefix(site.url))
    expect(latecomer.find("main")).to_contain_text("Este enlace ya se usó")
