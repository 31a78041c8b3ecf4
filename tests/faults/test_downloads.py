"""Downloads, and the background process that makes them."""

import json
import socket
from contextlib import ExitStack

import httpx
import psutil
import pytest

from tests.support import collector as collectors
from tests.support import web
from tests.support.server import Server, in_a_shell, migrated_site
from tests.support.services import wait_for

DUELS = 4000  # more than the system's buffers hold
PATH = "/account/data.json"
WHOLE = """
import json
from django.core.serializers.json import DjangoJSONEncoder
from tests.support.downloads import export
print(json.dumps(export(User.objects.order_by("pk").first()), cls=DjangoJSONEncoder))
"""


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    env = migrated_site(tmp_path_factory.mktemp("site"))
    return env, collectors.collector(env, DUELS)


@pytest.fixture
def server(collector):
    with Server(**collector[0]) as server:
        yield server


@pytest.fixture
def client(collector, server):
    with web.Client(base_url=server.url, cookies={"sessionid": collector[1]}) as client:
        yield client


def background_of(server):
    return wait_for(psutil.Process(server.process.pid).children)[0]


def bytes_made_once_idle(process):
    """Idle is no CPU at forty looks in a row."""
    looks = []
    wait_for(lambda: looks.append(process.cpu_times()[:2]) or looks[-40:] == looks[-1:] * 40, 120)
    return process.io_counters().write_chars


def test_the_stream_is_the_whole_of_a_players_data(collector, client):
    data = json.loads(client.get(PATH).text)
    assert len(data["duels"]) == DUELS
    assert data == in_a_shell(WHOLE, collector[0])


def test_a_download_is_made_no_faster_than_it_is_read_and_ends_when_it_is_cancelled(collector, server, client):
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.connect(("127.0.0.1", server.port))
        reader.sendall(f"GET {PATH} HTTP/1.1\r\nHost: localhost\r\nCookie: sessionid={collector[1]}\r\n\r\n".encode())
        assert reader.recv(12) == b"HTTP/1.1 200"
        while_stalled = bytes_made_once_idle(background_of(server))
    assert bytes_made_once_idle(background_of(server)) < while_stalled + 200_000
    assert while_stalled < len(client.get(PATH).content) / 2


def test_downloads_that_nobody_reads_hold_up_no_page(server, client):
    with ExitStack() as stack:
        assert {stack.enter_context(client.stream("GET", PATH)).status_code for _ in range(9)} == {200}
        assert (client.get("/").status_code, web.get(server.url).status_code) == (200, 200)


def test_a_download_breaks_off_visibly_if_the_background_process_dies_and_the_next_one_works(server, client):
    with client.stream("GET", PATH) as answer:
        pieces = answer.iter_raw()
        next(pieces)
        background_of(server).kill()
        with pytest.raises(httpx.TransportError):
            list(pieces)
    assert len(client.get("/api/players/Ana/duels/?max=70").text.splitlines()) == 70


@pytest.mark.parametrize("signal", [15, 9])
def test_the_background_process_ends_with_its_server(server, client, signal):
    client.get("/api/players/Ana/duels/?max=1")
    child = background_of(server)
    assert child.nice() > psutil.Process(server.process.pid).nice()
    server.stop(signal)
    wait_for(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert "Traceback" not in server.log
