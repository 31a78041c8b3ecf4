"""A machine whose clock jumps, or that allows few open files."""

import socket
import sqlite3
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.support import web
from tests.support.databases import RELEASED_BACKUP
from tests.support.server import MANAGE, Server, manage, migrated_site
from tests.support.services import wait_for


def with_the_clock_off_by(days):
    travel = f"import time, time_machine; time_machine.travel(time.time() + {days} * 86400).start()"
    return [sys.executable, "-c", f"{travel}; import runpy; runpy.run_path({MANAGE[1]!r}, run_name='__main__')"]


def with_ulimit(option):
    return ["sh", "-c", f'ulimit {option} 256 && exec "$@"', "sh", *MANAGE]


def refuses_to_restore(env):
    return "Stop it first" in manage("restore", RELEASED_BACKUP, "--force", **env).stderr


@pytest.fixture
def env(tmp_path):
    return migrated_site(tmp_path, PYTHONPATH=MANAGE[1].removesuffix("manage.py"))


def test_after_a_start_a_day_ahead_a_live_server_and_a_locked_database_are_noticed(env):
    Server(command=with_the_clock_off_by(1), **env).start().stop()
    with Server(**env) as server, closing(sqlite3.connect(env["DUELO_DATA_DIR"] / "duelo.sqlite3", 30)) as other:
        assert refuses_to_restore(env)
        assert web.get(f"{server.url}/healthz").status_code == 200
        other.execute("BEGIN EXCLUSIVE")
        wait_for(lambda: web.get(f"{server.url}/healthz").json()["database"] == "not being written", 20)
        other.rollback()


@pytest.mark.parametrize("days", [1, -1])
def test_a_live_server_whose_clock_is_wrong_is_not_restored_over(env, days):
    with Server(command=with_the_clock_off_by(days), **env):
        assert refuses_to_restore(env)


def test_a_low_soft_limit_on_open_files_is_raised(env):
    with Server(command=with_ulimit("-Sn"), **env) as server:
        soft, hard = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft == min(hard, 65_536)


def test_running_out_of_open_files_is_logged_once_and_passes(env):
    with Server(command=with_ulimit("-n"), **env) as server:
        with ExitStack() as pages:
            for _ in range(300):
                pages.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            wait_for(lambda: "Out of open files" in server.log)
        wait_for(lambda: psutil.Process(server.process.pid).num_fds() < 100)
        assert web.get(server.url).status_code == 200
    assert server.log.count("Out of open files") == 1
