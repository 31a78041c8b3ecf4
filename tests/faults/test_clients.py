import json
import socket
import sys
import time

import pytest
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from tests.support.server import ROOT
from tests.support.services import wait_for
from tests.support.stage import stage

# Within that limit, the updates would take a minute to pile up.
WITHOUT_THE_LIMIT_ON_MESSAGES = """
from config.live import traffic
from config.cli import main

traffic.MESSAGE_BURST = 10**9
main()
"""


def test_a_client_that_never_reads_is_dropped(open_site):
    site = open_site()
    (pair,) = stage(site.env, pairs=1)["pairs"]
    site.servers.pop().stop()
    server = site.serve(command=[sys.executable, "-c", WITHOUT_THE_LIMIT_ON_MESSAGES], PYTHONPATH=ROOT)
    site.servers.append(server)
    site.start_duels(duels=6, pause=1)
    origin = server.url
    protocol = ClientProtocol(parse_uri(f"ws{origin[4:]}/ws/duels/{pair['duels'][0]['id']}/"), origin=origin)
    request = protocol.connect()
    request.headers["Cookie"] = f"sessionid={pair['sessions'][0]}"
    protocol.send_request(request)

    def say(**message):
        protocol.send_text(json.dumps(message).encode())
        deaf.sendall(b"".join(protocol.data_to_send()))

    def ask_for_updates_and_read_none():
        # The kernel can buffer more messages than it takes to be dropped, so a fixed number might all be sent in time.
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            say(type="move", move="roll", seen=0)  # each repeat is answered with the turn

    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        deaf.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # so that the kernel holds little for it
        deaf.connect(("127.0.0.1", server.port))
        deaf.sendall(b"".join(protocol.data_to_send()))
        while not protocol.events_received():
            received = deaf.recv(65536)
            assert received, "the server hung up"
            protocol.receive_data(received)
        assert protocol.handshake_exc is None
        with pytest.raises(ConnectionError):
            ask_for_updates_and_read_none()
    site.check_nothing_is_lost()


@pytest.mark.parametrize("pairs", [20, pytest.param(60, marks=pytest.mark.release)])
def test_every_client_reconnects_at_once(either_site, pairs):
    site = either_site
    site.start_duels(pairs=pairs, duels=2, pause=1.5)
    for _ in range(2):
        before = [player.connections for player in site.players]
        site.loop.call_soon_threadsafe(lambda: [player.socket.transport.abort() for player in site.players])
        wait_for(lambda: all(player.connections > then for player, then in zip(site.players, before, strict=True)), 10)  # noqa: B023
        site.wait_for_moves()
    site.check_nothing_is_lost()
