"""What sockets are sent of a sealed date."""

from contextlib import ExitStack
from random import Random

import pytest

from config.routing import websocket_urlpatterns
from duels.models import Duel
from duels.rules.card import Rules
from duels.rules.dice import commitment_of
from duels.rules.scoring import BOXES
from tests.support.cards import random_play
from tests.support.daily import card
from tests.support.duels import EXAMPLE, LOSING, WINNING
from tests.support.players import make_moderator, make_player
from tests.support.sockets import Socket, at_table


@pytest.mark.parametrize("number", range(3))
def test_whoever_has_not_finished_is_sent_the_same_whatever_the_seed_and_the_moves_and_nothing_on_a_move(site, number):
    rng = Random(number)
    duel = card(make_player())
    viewers = [None, make_player(), make_moderator(), card(make_player(), "roll", "score ones").host]

    def sent_in_a_world():
        seed = rng.randbytes(32)
        par, played = (list(map(str, random_play(Rules(), seed, rng)[0])) for _ in range(2))
        world = {"seed": seed.hex(), "guest_moves": ",".join(par), "host_moves": ""}
        Duel.objects.filter(pk=duel.pk).update(**world, version=Duel.objects.get(pk=duel.pk).version + 1)
        with ExitStack() as stack:
            tables = [stack.enter_context(at_table(site, duel, viewer)) for viewer in viewers]
            others = [
                stack.enter_context(Socket(site, path, viewers[1])) for path in ("/ws/", "/ws/watch/", "/ws/lobby/")
            ]
            first = [each.next_turn()["html"] for each in tables]
            earlier = [frame["html"] for each in tables for frame in each.frames[:-1] if frame["type"] == "update"]
            others[1].until('id="in-play"')
            with at_table(site, duel, duel.host) as player:
                player.move(*played[: rng.randrange(1, len(played))])
            later = [frame["html"] for each in tables for frame in each.drain()]
            harmless = ('<a id="inbox"', '<p id="spectators"', '<span id="spectators"')
            assert [html for html in earlier + later if not html.startswith(harmless)] == []
            for each in others:
                each.drain()
                assert duel.pk not in each.html
        return [html.replace(commitment_of(seed), "") for html in first]

    # A tournament's socket knows only that tournament's duels, and that of training only its player's own position.
    assert {str(route.pattern).split("/")[1] for route in websocket_urlpatterns} == {
        "",
        "lobby",
        "watch",
        "duels",
        "tournaments",
        "training",
    }
    assert sent_in_a_world() == sent_in_a_world()


def test_one_who_has_finished_watches_live_and_nobody_is_sent_the_seed_at_the_end(site):
    duel, done = card(make_player()), card(make_player(), *LOSING).host
    with at_table(site, duel, done) as fan, at_table(site, duel) as stranger, at_table(site, duel, duel.host) as player:
        player.move(*WINNING)
        for socket in (fan, stranger):
            socket.until("data-result")
    assert [each.cell("own", "yatzy") for each in (player, fan, stranger)] == ["scored", "scored", "hidden"]
    assert ["Bot Ada's card <strong>" in each.html for each in (player, fan, stranger)] == [True, True, False]
    assert EXAMPLE["seed"] not in player.html + fan.html + stranger.html


def test_a_sealed_card_in_another_tab_opens_once_i_have_finished_mine(site):
    duel, me = card(make_player(), *WINNING), make_player()
    with at_table(site, duel, me, query="&hidden=true") as tab:
        tab.drain()
        card(me, *LOSING)
        tab.send(type="view", hidden=False)
        tab.drain()
    assert tab.cell("own", "yatzy") == "scored"


def test_one_who_gives_up_is_sent_no_further_round_of_the_par_or_of_another_card(site):
    other, duel = card(make_player(), *WINNING), card(make_player())
    with at_table(site, duel, duel.host) as player:
        player.move("roll", "score chance", "roll", "close")
        player.drain()
    with at_table(site, other, duel.host) as watcher:
        watcher.drain()
    assert ("data-result" in player.html, "Bot Ada's card <strong>" in player.html) == (True, False)
    assert sum(player.cell("other", box) != "hidden" for box in BOXES) == 1
    assert {watcher.cell(seat, box) for seat in ("own", "other") for box in BOXES} == {"hidden"}
