"""What one player does, or what befalls their duel, on a real server."""

import re
import socket
from urllib.parse import urlencode

import pytest
from websockets.exceptions import ConnectionClosed

from accounts.models import User
from duels.models import Duel
from lobby.services.departures import block
from tests.support import web
from tests.support.duels import moves, table
from tests.support.players import PASSWORD, client_of, code_of, make_player, proven_client_of
from tests.support.services import wait_for
from tests.support.sockets import Socket, at_table, post


def test_a_sign_up_that_a_second_click_hangs_up_on_still_logs_in(site):
    with web.Client(base_url=site.url) as browser:
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/accounts/signup/").text)[1]
        form = {"csrfmiddlewaretoken": token, "username": "Doble", "password1": PASSWORD}
        body, cookie = urlencode(form), f"csrftoken={browser.cookies['csrftoken']}"
        head = f"Host: 127.0.0.1\r\nCookie: {cookie}\r\nContent-Length: {len(body)}"
        with socket.create_connection(("127.0.0.1", site.port)) as first:
            kind = "Content-Type: application/x-www-form-urlencoded"
            first.sendall(f"POST /accounts/signup/ HTTP/1.1\r\n{head}\r\n{kind}\r\n\r\n{body}".encode())
            browser.get("/rules/")  # by its answer the first is under way: a password takes longer than a page
        wait_for(User.objects.named("Doble").exists)
        assert (
            'href="/players/Doble/duels/"' in browser.post("/accounts/signup/", data=form, follow_redirects=True).text
        )


def test_turning_on_the_second_factor_closes_the_pages_of_other_devices(site):
    player, path = make_player(), "/accounts/2fa/totp/activate/"
    client = proven_client_of(player)
    code = code_of(client.get(path).context["form"].secret)
    with Socket(site, "/ws/", player) as elsewhere:
        elsewhere.until("inbox")
        post(site, path, session=client.cookies["sessionid"].value, code=code)
        with pytest.raises(ConnectionClosed, match="4401"):
            elsewhere.next("never")


def test_a_reaction_does_not_cross_a_block(site, duel):
    block(duel.host, duel.guest)
    with at_table(site, duel, duel.host) as host, at_table(site, duel, duel.guest) as guest:
        host.until("inbox")
        guest.send(type="react", reaction="ouch")
        assert guest.next("reaction")["seat"] == "own"
        host.drain()
        assert not [frame for frame in host.frames if frame["type"] == "reaction"]


@pytest.mark.parametrize("damage", [{"host_moves": "roll,fly"}, {"seed": "zz"}])
def test_a_damaged_duel_stops_nobodys_lobby(site, damage):
    unlucky = make_player()
    damaged, sound = moves(table(unlucky, make_player()), unlucky, "roll"), table(unlucky)
    Duel.objects.filter(pk=damaged.pk).update(**damage)
    with Socket(site, "/ws/lobby/", unlucky) as theirs, Socket(site, "/ws/lobby/", make_player()) as other:
        assert f"mine-{sound.pk}" in theirs.until("is damaged")["html"]
        other.until(table(make_player()).pk)
    assert client_of(unlucky).get("/").status_code == 200
    Duel.objects.filter(pk=damaged.pk).delete()
