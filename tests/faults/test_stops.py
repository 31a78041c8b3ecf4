import sqlite3
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

from tests.support import web
from tests.support.players import PASSWORD
from tests.support.server import Server, migrated_site

TOKEN = "a" * 32
HEADERS = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={TOKEN}"}


def start_signing_up(server, name):
    form = {"csrfmiddlewaretoken": TOKEN, "username": name, "password1": PASSWORD}
    browser = HTTPConnection("127.0.0.1", server.port)
    browser.request("POST", "/accounts/signup/", urlencode(form), HEADERS)
    return browser


def test_requests_that_cannot_finish_do_not_hold_up_a_stop(tmp_path):
    with (
        Server(**migrated_site(tmp_path)) as server,
        closing(sqlite3.connect(tmp_path / "duelo.sqlite3")) as other_program,
    ):
        other_program.execute("BEGIN IMMEDIATE")
        browsers = [start_signing_up(server, f"Ana{number}") for number in range(8)]
        web.get(f"{server.url}/rules/")  # by its answer, the server has taken those before it
        assert server.stop() == 0
    for browser in browsers:
        browser.close()
    assert "Stopping with work unfinished" in server.log
