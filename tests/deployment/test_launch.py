"""From the wheel to https: one site, set up by `duelo install` and run from the files that it wrote."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from websockets.sync.client import connect

from tests.support import web
from tests.support.installed import Service, Unit, installed_under, run
from tests.support.players import PASSWORD
from tests.support.proxies import Caddy
from tests.support.server import own_site
from tests.support.services import free_port, program
from tests.support.sockets import Socket
from tests.support.upgraded import tables_in

NOBODY = 65534  # It stands in for the user `duelo`, which the tests must not create.
IS_ROOT = os.geteuid() == 0
AS_THE_SERVICE = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if IS_ROOT else {}
needs_root = pytest.mark.skipif(not IS_ROOT, reason="NOT RUN: it needs root")


class SecureSocket(Socket):
    def __init__(self, caddy, path, session):
        self.frames, self.turn = [], None
        options = {"origin": caddy.url, "additional_headers": {"Cookie": f"sessionid={session}"}, "proxy": None}
        self._connecting = connect(f"wss://localhost:{caddy.port}{path}", ssl=caddy.trust, **options)


@pytest.fixture(scope="module")
def launched():
    with tempfile.TemporaryDirectory(prefix="duelo-root-") as folder:  # Only its owner can enter pytest's folder.
        root, port = Path(folder).resolve(), free_port()
        root.chmod(0o755)
        answers = [f"localhost:{port}", "ana@example.org", "--operator", "Club O'Brien", "--port", free_port()]
        done = run(installed_under(root), "install", *answers, "--root", root, "--yes")
        assert done.returncode == 0, done.stderr
        data = root / "var/lib/duelo"
        data.parent.mkdir(parents=True)
        own_site(data)
        data.chmod(0o700)
        if IS_ROOT:  # This is what the unit's StateDirectory does.
            subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", data], check=True)
        with Service(root, **AS_THE_SERVICE) as service, Caddy(root, port) as caddy:
            yield SimpleNamespace(
                root=root, data=data, service=service, caddy=caddy, duelo=root / "usr/local/bin/duelo"
            )
        assert "Traceback" not in service.log


def play_a_round(caddy):
    """Signs up and plays against a bot. Returns the duel's path, the session and the table as it then is."""
    with web.Client(base_url=caddy.url, verify=caddy.trust, headers={"Origin": caddy.url}) as browser:

        def post(path, **form):
            return browser.post(path, data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})

        browser.get("/accounts/signup/")
        post("/accounts/signup/", username="Segura", password1=PASSWORD)
        path, session = post("/bots/pip/").headers["Location"], browser.cookies["sessionid"]
    with SecureSocket(caddy, f"/ws{path}", session) as table:
        table.move("roll", "score chance")
    return path, session, table


def test_a_round_is_played_over_https_and_wss_and_the_timers_backup_restores_it(launched):
    path, session, table = play_a_round(launched.caddy)
    assert table.cell("own", "chance") == "scored"

    timer = Unit(launched.root, "duelo-backup.service")
    done = run(*timer.command, env=timer.env, **AS_THE_SERVICE)
    assert done.returncode == 0, done.stderr
    (backup,) = (launched.data / "backups").iterdir()
    with SecureSocket(launched.caddy, f"/ws{path}", session) as table:
        table.move("roll")

    launched.service.stop()
    restored = run(launched.duelo, "restore", backup, "--force")
    launched.service.start()
    assert restored.returncode == 0, restored.stderr
    with SecureSocket(launched.caddy, f"/ws{path}", session) as table:
        assert (table.next_turn()["turn"]["moves"], table.cell("own", "chance")) == (2, "scored")


def test_nothing_listens_beyond_this_machine(launched):
    processes = [psutil.Process(each.process.pid) for each in (launched.service, launched.caddy)]
    assert {each.laddr.ip for process in processes for each in process.net_connections()} == {"127.0.0.1"}


def test_systemd_accepts_the_units(launched):
    units = sorted((launched.root / "etc/systemd/system").iterdir())
    done = run(program("systemd-analyze"), "verify", *units)
    assert (len(units), done.returncode, done.stdout + done.stderr) == (3, 0, "")


@needs_root
def test_systemd_creates_the_user_that_the_units_name(launched):
    assert run(program("systemd-sysusers"), "--root", launched.root).returncode == 0
    user = Unit(launched.root, "duelo.service")["User"]
    assert re.search(rf"^{user}:.*:{launched.data}:", (launched.root / "etc/passwd").read_text(), re.M)


def test_a_command_finds_the_running_site_by_itself(launched):
    assert json.loads(run(launched.duelo, "status", "--json").stdout)["serving"] is True


def test_after_a_backup_the_check_misses_only_mail(launched, tmp_path):
    assert run(launched.duelo, "backup", tmp_path / "site.backup").returncode == 0
    done = run(launched.duelo, "check", "--deploy")
    # W006 is left aside, since the disk of the machine that runs the tests may really be short of space.
    assert (done.returncode, set(re.findall(r"\w+\.W\d+", done.stderr)) - {"duelo.W006"}) == (0, {"duelo.W002"})


def test_whoever_names_a_data_folder_gets_none_of_the_sites_settings(launched, tmp_path):
    done = run(launched.duelo, "diffsettings", env={"DUELO_DATA_DIR": tmp_path})
    assert (str(tmp_path) in done.stdout, "ana@example.org" in done.stdout) == (True, False)


@needs_root
def test_a_user_who_may_not_read_the_settings_is_told_so(launched):
    done = run(launched.duelo, "status", **AS_THE_SERVICE)
    assert (done.returncode, done.stderr.count("\n"), "with sudo" in done.stderr) == (1, 1, True)


@needs_root
def test_root_keeps_a_backup_in_its_own_folder_and_leaves_nothing_of_its_own_in_the_sites(launched, tmp_path):
    tmp_path.chmod(0o700)
    launched.service.stop()
    try:
        for lock in launched.data.glob("*.lock"):
            lock.unlink()
        shutil.rmtree(launched.data / "backups", ignore_errors=True)
        commands = ["backup mine", "backup mine", "restore mine --force", "backup", f"backup {launched.data}/theirs"]
        results = [run(launched.duelo, *command.split(), cwd=tmp_path) for command in commands]
    finally:
        launched.service.start()
    assert [each.stderr for each in results if each.returncode] == []
    assert ((tmp_path / "mine").stat().st_uid, "accounts_user" in tables_in(tmp_path / "mine")) == (0, True)
    assert [each for each in launched.data.rglob("*") if each.stat().st_uid != NOBODY] == []
    shutil.rmtree(launched.data / "backups")


@needs_root
def test_root_leaves_nothing_of_its_own_in_the_services_folder_when_it_names_that_folder_itself(launched):
    script = "from config.setup import site_user; site_user.SERVICE_USER = 'nobody'; import config.cli as c; c.main()"
    python = launched.duelo.resolve().with_name("python")
    done = run(python, "-c", script, "backup", env={"DUELO_DATA_DIR": str(launched.data)}, cwd=launched.root)
    assert done.returncode == 0, done.stderr
    assert {each.stat().st_uid for each in launched.data.rglob("*")} == {NOBODY}
    shutil.rmtree(launched.data / "backups")
