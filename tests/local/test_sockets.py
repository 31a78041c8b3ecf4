"""A socket keeps the seat that its page was made for, and loses it at the curtain."""

import pytest
from django.test import Client
from websockets.exceptions import ConnectionClosed

from duels.models import Duel
from duels.selectors.duels import load
from tests.support import local
from tests.support.duels import WINNING
from tests.support.players import client_of, make_player
from tests.support.sockets import at_table


def on_the_device(site, duel, client, side=""):
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    return at_table(site, duel, headers={"Cookie": cookies}, query=f"&side={side}")


def refusal_of_a_roll(socket):
    socket.send(type="move", move="roll", seen=0)
    return socket.next("error")["code"]


def test_only_the_page_that_finishes_the_card_sees_its_last_move_and_neither_gets_the_next_seat(site):
    client = client_of(make_player())
    duel = local.at_the_curtain(client, card=WINNING[:-1])
    with on_the_device(site, duel, client) as mover, on_the_device(site, duel, client) as other_tab:
        other_tab.next_turn()
        mover.move(WINNING[-1])
        mover.next("seat_left"), other_tab.next("seat_left")
        assert ('data-total="328"' in mover.html, 'data-total="328"' in other_tab.html) == (True, False)
        assert other_tab.cell("own", "chance") == "hidden"
        with on_the_device(site, local.passed(client, duel), client) as second:
            second.move("roll")
        assert [refusal_of_a_roll(each) for each in (mover, other_tab)] == ["not_seated"] * 2


def test_at_the_curtain_a_new_socket_has_no_seat_and_sees_no_card(site):
    client = Client()
    with on_the_device(site, local.at_the_curtain(client), client) as socket:
        assert refusal_of_a_roll(socket) == "not_seated"
        assert (socket.cell("own", "chance"), "328" in socket.html) == ("hidden", False)


def test_the_first_players_page_that_reconnects_late_is_sent_on(site):
    client = Client()
    duel = local.passed(client, local.at_the_curtain(client))
    with on_the_device(site, duel, client, side="host") as socket:
        socket.next("seat_left")
        assert (refusal_of_a_roll(socket), load(duel.pk).guest_moves) == ("not_seated", "")


def test_the_second_player_and_a_spectator_see_the_first_card_only_at_the_end(site):
    client = Client()
    duel = local.passed(client, local.at_the_curtain(client))
    with on_the_device(site, duel, client, side="guest") as second, at_table(site, duel) as spectator:
        spectator.next_turn()
        second.move("roll", "score chance")
        assert (second.cell("other", "chance"), spectator.cell("own", "chance")) == ("hidden", "hidden")
        second.move("close")
        spectator.until("Player 1</span> wins")
        assert ("Zoe</span> wins" in second.html, "Zoe" in spectator.html) == (True, False)


def test_a_move_in_a_duel_that_was_deleted_closes_the_socket(site):
    client = Client()
    duel = local.started(client)
    with on_the_device(site, duel, client) as socket:
        socket.next_turn()
        Duel.objects.filter(pk=duel.pk).delete()
        with pytest.raises(ConnectionClosed, match="4404"):
            socket.move("roll")
