"""A public site behind a proxy, and its limits."""

import signal
import socket
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed, InvalidStatus

from config.operations import copies
from tests.support import web
from tests.support.duels import table
from tests.support.players import make_player
from tests.support.server import Server
from tests.support.sockets import Socket, at_table

pytestmark = [pytest.mark.server, pytest.mark.scaled]

PUBLIC = "https://duelo.example.org"
SETTINGS = {"DUELO_PUBLIC_URL": PUBLIC, "DUELO_PROXIES": "127.0.0.1", "DUELO_SOCKETS_PER_ADDRESS": 2}


@pytest.fixture(scope="module")
def public(site):
    with Server.on_test_database(DUELO_METRICS_TOKEN="a-longer-token", **SETTINGS) as server:
        yield server


def test_the_public_url_sets_hosts_origins_cookies_and_hsts(public):
    host = {"Host": "duelo.example.org"}
    page = web.get(public.url, headers=host)
    assert ("Secure" in page.headers["Set-Cookie"], page.headers["Strict-Transport-Security"]) == (
        True,
        "max-age=31536000",
    )
    assert web.get(public.url, headers=host | {"X-Forwarded-Proto": "http"}).headers["Location"] == f"{PUBLIC}/"
    assert web.get(public.url).status_code == 400
    with pytest.raises(InvalidStatus, match="403"), Socket(public, "/ws/"):
        pass


def test_sockets_are_counted_by_the_address_that_the_proxy_saw(public):
    def connect(forwarded):
        return stack.enter_context(Socket(public, "/ws/lobby/", origin=PUBLIC, headers={"X-Forwarded-For": forwarded}))

    with ExitStack() as stack:
        for forwarded in ("2001:db8::1", "2001:db8::2", "192.0.2.1"):
            connect(forwarded).next("update")
        assert connect("192.0.2.99, 2001:db8::3").next("error")["code"] == "too_many_sockets"


def test_without_a_declared_proxy_its_headers_count_for_nothing(site):
    with web.Client(base_url=site.url) as client:
        asked = [client.get("/api/players/x/duels/", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(41)]
    assert 429 in {answer.status_code for answer in asked}


def test_health_and_metrics_answer_on_the_servers_own_address(public, site):
    assert web.get(f"{public.url}/healthz").json() == {"database": "ok", "channel_layer": "ok"}
    assert web.get(f"{site.url}/metrics").status_code == 404
    assert web.get(f"{public.url}/metrics", headers={"Authorization": "Bearer other"}).status_code == 401
    table(make_player())
    text = web.get(f"{public.url}/metrics", headers={"Authorization": "Bearer a-longer-token"}).text
    families = {family.name: family.samples for family in text_string_to_metric_families(text)}
    assert [sample.value >= 1 for sample in families["duelo_duels"] if sample.labels["kind"] == "waiting"] == [True]
    assert {"duelo_sockets", "duelo_message_seconds", "duelo_backlog"} < families.keys()


def test_a_players_thirty_first_socket_is_refused_and_the_others_go_on(site):
    player = make_player()
    with ExitStack() as stack:
        first = stack.enter_context(at_table(site, table(player), player))
        first.next("update")
        for _ in range(29):
            stack.enter_context(Socket(site, "/ws/", session=first.session)).next("update")
        assert stack.enter_context(Socket(site, "/ws/", player)).next("error")["code"] == "too_many_sockets"
        assert first.move("roll")["turn"]["moves"] == 1


def test_a_huge_frame_is_refused_with_its_code(site):
    def send_huge(page):
        page.connection.send("x" * 300_000)
        page.next("never")

    with Socket(site, "/ws/") as page, pytest.raises(ConnectionClosed, match="1009"):
        send_huge(page)


def test_a_huge_body_is_refused_before_it_is_sent_or_as_it_grows(site):
    with socket.create_connection(("127.0.0.1", site.port), 10) as client:
        client.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n")
        assert client.recv(1000).startswith(b"HTTP/1.1 413")
    answer = web.post(site.url, content=(b"x" * 10_000 for _ in range(10)))
    assert (answer.status_code, "64 kB" in answer.text) == (413, True)


def test_a_page_whose_session_ended_while_it_was_offline_is_told(site):
    with (
        Socket(site, "/ws/", session="x" * 32, query="&player=1") as page,
        pytest.raises(ConnectionClosed, match="4401"),
    ):
        page.next("never")


def test_sigterm_tells_pages_to_reconnect_and_exits_cleanly(site):
    copies.adopt_address()  # Another test has served this database under a public URL, which the log would mention.
    server = Server.on_test_database().start()
    with Socket(server, "/ws/lobby/") as page:
        page.next("update")
        assert server.stop(signal.SIGTERM) == 0
        with pytest.raises(ConnectionClosed, match="1012"):
            page.next("never")
    assert server.log.count("\n") == 1


def test_no_header_changes_where_links_lead(site):
    page = web.get(f"{site.url}/accounts/login/", headers={"Daphne-Root-Path": "https://other.invalid"})
    assert (page.status_code, "other.invalid" in page.text) == (200, False)
