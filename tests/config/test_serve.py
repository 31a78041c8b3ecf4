import re
import socket

import pytest

from tests.support import web
from tests.support.server import Server, manage

pytestmark = pytest.mark.server


@pytest.mark.slow
def test_a_first_start_sets_everything_up_and_a_second_keeps_it(tmp_path):
    server = Server(DUELO_DATA_DIR=tmp_path / "new", DATABASE_URL="", REDIS_URL="")
    with server:
        page = web.get(server.url)
        style = web.get(server.url + re.search(r"/static/css/site\.\w+\.css", page.text)[0])
        missing = web.get(f"{server.url}/nowhere/")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert (style.headers["Content-Encoding"], "immutable" in style.headers["Cache-Control"]) == ("br", True)
    assert (missing.status_code, "Nothing here" in missing.text) == (404, True)
    key = tmp_path / "new/secret-key"
    before = key.read_text()
    with server:
        assert web.get(server.url).status_code == 200
    assert (key.read_text(), key.stat().st_mode & 0o077) == (before, 0)


def test_a_busy_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = manage("serve", "--port", taken.getsockname()[1])
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "already in use" in done.stderr


def test_an_unwritable_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    done = manage("serve", DUELO_DATA_DIR=tmp_path / "file/data")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "DUELO_DATA_DIR" in done.stderr


def test_several_workers_without_redis_are_refused_with_the_reason():
    done = manage("serve", "--workers", 2, REDIS_URL="")
    assert (done.returncode, "need REDIS_URL" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("flag", "expected"), [("--version", r"Duelo \d+\.\d+"), ("--help", r"(?s)Usage.*  backup +Write the whole")]
)
def test_the_version_and_the_overview_are_duelos_own_and_need_no_site(flag, expected):
    assert re.match(expected, manage(flag, DATABASE_URL="nonsense").stdout)
