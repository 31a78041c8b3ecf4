"""`runserver` and plain Daphne, beside `serve`. tests/browser has a round under each."""

import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import partial

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from tests.support import web
from tests.support.databases import sql
from tests.support.server import ROOT, OtherServer, Server, environment, manage, migrated_site, own_site, prepared
from tests.support.services import wait_for
from tests.support.sockets import Socket
from tests.support.stage import stage

SAMPLE = {"DJANGO_SETTINGS_MODULE": "tests.support.sample_feature.settings"}


def get(server, path="/", **options):
    """None while the server restarts."""
    with suppress(httpx.TransportError):
        return web.get(server.url + path, **options)


def shows(server, words, path="/", **options):
    return wait_for(lambda: words in getattr(get(server, path, **options), "text", ""), 60)


def run(env, *command):
    assert manage(*command, **env).returncode == 0


@pytest.fixture
def ready(empty_site):
    return prepared(empty_site, "migrate")


@pytest.fixture
def on_sqlite(tmp_path):
    return migrated_site(tmp_path / "site")


def test_plain_daphne_plays_a_whole_duel_and_reviews_it(ready):
    (pair,) = stage(ready, pairs=1)["pairs"]
    (duel,) = pair["duels"]
    with OtherServer("daphne", **ready) as server:
        for session, script in zip(pair["sessions"], duel["scripts"], strict=True):
            with Socket(server, f"/ws/duels/{duel['id']}/", session=session) as seat:
                seat.move(*script)
        assert "data-result" in seat.html
        wait_for(lambda: sql(ready, "SELECT count(lost) FROM duels_result") == [(2,)])
        assert get(server, "/healthz").status_code == 200
        assert server.stop(signal.SIGTERM) == 0
    assert "Traceback" not in server.log


@pytest.mark.parametrize("name", ["runserver", "daphne"])
def test_clocks_run_before_any_visitor_and_jobs_start_once(on_sqlite, name):
    stage(on_sqlite, pairs=1)
    sql(on_sqlite, "UPDATE duels_duel SET host_deadline = '2020-01-01', guest_deadline = '2020-01-01'")
    with OtherServer(name, **on_sqlite, **SAMPLE) as server:
        wait_for(lambda: sql(on_sqlite, "SELECT status FROM duels_duel") == [("gone",)])
        assert [get(server).status_code for _ in range(3)] == [200] * 3
    assert (on_sqlite["DUELO_DATA_DIR"] / "marks").read_text() == "x"


@pytest.mark.parametrize(("name", "steps"), [("runserver", ["migrate"]), ("daphne", ["migrate", "collectstatic"])])
def test_a_missing_step_is_named_at_start_and_the_site_comes_up_once_it_is_done(tmp_path, name, steps):
    env = own_site(tmp_path, with_static_files=False)
    with OtherServer(name, **env) as server:
        wait_for(lambda: all(f"Run `manage.py {step}`" in server.log for step in steps))
        for step in steps:
            assert {get(server, path).status_code for path in ("/", "/rules/", "/admin/", "/healthz")} == {503}
            with pytest.raises(InvalidStatus), Socket(server, "/ws/lobby/"):
                pass
            run(env, step, "--noinput")
        shows(server, "Bot Pip")
    assert "Traceback" not in server.log


def test_a_database_out_of_reach_is_named_at_start(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"postgres://me:hunter2@127.0.0.1:{unheard.getsockname()[1]}/duelo"
        with OtherServer("daphne", **own_site(tmp_path, DATABASE_URL=url)) as server:
            assert get(server).status_code == 503
    assert ("Connection refused" in server.log, "hunter2" in server.log) == (True, False)


def test_plain_daphne_on_a_new_disk_keeps_everybody_logged_in(postgresql, tmp_path):
    first, second = (own_site(tmp_path / name) for name in ("first", "second"))
    first["DATABASE_URL"] = second["DATABASE_URL"] = postgresql.new_database()
    (session,) = stage(first, bystanders=1)["bystanders"]
    with OtherServer("daphne", **second) as server:
        assert get(server, "/inbox/", headers={"Cookie": f"sessionid={session}"}).status_code == 200


def test_plain_daphne_serves_on_a_unix_socket(on_sqlite, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    command = [sys.executable, "-m", "daphne", "--unix-socket", path, "config.asgi:application"]
    with subprocess.Popen(command, cwd=ROOT, env=environment(**on_sqlite)) as daphne:
        try:
            wait_for(path.exists, 60)
            with web.Client(transport=httpx.HTTPTransport(uds=str(path), retries=3)) as client:
                assert client.get("http://localhost/api/leaderboard/").status_code == 200
        finally:
            daphne.terminate()


def test_runserver_follows_edits_and_shows_djangos_error_pages(tmp_path):
    root = tmp_path / "checkout"
    for name in ("accounts", "config", "duels", "lobby", "static", "templates"):
        shutil.copytree(ROOT / name, root / name)
    shutil.copy(ROOT / "manage.py", root)
    env = migrated_site(tmp_path / "site", with_static_files=False)

    def edit(name, old, new):
        text = (root / name).read_text()
        assert old in text
        (root / name).write_text(text.replace(old, new))

    def has_reloaded(name, words):
        if f"{name} changed" not in server.log:
            (root / name).touch()  # A script can edit before Django's first look at the files, and a person cannot.
        return words in getattr(get(server, headers={"Accept-Language": "es"}), "text", "")

    with OtherServer("runserver", root, **env, **SAMPLE) as server:
        shows(server, "Bot Pip")
        for path, words in [("/sample/fault/", "ZeroDivisionError"), ("/nowhere/", "Using the URLconf")]:
            page = get(server, path)
            assert (words in page.text, "Content-Security-Policy" in page.headers) == (True, False)
        assert "Content-Security-Policy" in get(server).headers
        edit("static/css/base.css", ":root {", "/* Edited */ :root {")
        style = get(server, "/static/css/base.css")
        assert ("Edited" in style.text, style.headers["Cache-Control"]) == (True, "no-store")
        edit("templates/lobby/live/tables.html", "<h2", "<p>A new fragment</p><h2")
        shows(server, "A new fragment")
        edit("config/locale/es.po", '"Clasificación"', '"Tabla nueva"')
        wait_for(partial(has_reloaded, "config/locale/es.po", "Tabla nueva"), 90)
        edit("duels/services/bots.py", "Bot Pip", "Bot Pep")
        wait_for(partial(has_reloaded, "duels/services/bots.py", "Bot Pep"), 90)
    assert server.log.count("Traceback") == 1, server.log[-3000:]


def test_serve_takes_other_settings_and_shows_no_debugging(on_sqlite):
    with Server("--settings", SAMPLE["DJANGO_SETTINGS_MODULE"], "--pythonpath", ROOT, **on_sqlite) as server:
        page = get(server, "/sample/fault/")
    assert (page.status_code, "ZeroDivisionError" in page.text) == (500, False)


def test_serve_refuses_settings_with_debugging(tmp_path):
    (tmp_path / "debugging.py").write_text("from config.settings import *\nDEBUG = True\n")
    done = manage("serve", "--settings", "debugging", "--pythonpath", tmp_path, **own_site(tmp_path))
    assert (done.returncode, "DEBUG" in done.stderr) == (1, True)


def test_a_fault_at_start_is_logged_and_no_request_hangs(on_sqlite):
    folder = on_sqlite["DUELO_DATA_DIR"]
    (folder / "misspelt.py").write_text("from config.settings import *\nMIDDLEWARE += ['config.web.middleware.typo']\n")
    with OtherServer("daphne", folder, DJANGO_SETTINGS_MODULE="misspelt", **on_sqlite) as server:
        assert get(server).status_code == 503
    assert "typo" in server.log


def test_runserver_refuses_to_run_without_sockets(tmp_path):
    done = manage("runserver", "--noasgi", **own_site(tmp_path))
    assert (done.returncode, "needs ASGI" in done.stderr) == (1, True)
