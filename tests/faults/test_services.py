import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
import redis

from tests.support import web
from tests.support.services import wait_for
from tests.support.sockets import Socket


def test_redis_is_flushed_stopped_restarted_and_frozen(open_site):
    site = open_site(scaled=True)
    site.start_duels(duels=6)
    redis.from_url(site.redis.url).flushall()
    site.wait_for_moves()

    site.redis.stop()
    site.wait_for_moves()
    seen = {player: player.seen_of_other for player in site.players}
    wait_for(lambda: all(player.seen_of_other > before for player, before in seen.items()), 10)
    site.servers[1].stop()
    site.servers[1].start()  # starting and connecting need no Redis either
    site.wait_for_moves()
    assert site.health().json() == {"database": "ok", "channel_layer": "no answer"}
    token = "a" * 32
    form = {"login": "nobody", "password": "wrong", "csrfmiddlewaretoken": token}
    login = web.post(f"{site.servers[0].url}/accounts/login/", data=form, cookies={"csrftoken": token})
    assert "do not match" in login.text
    site.redis.start()
    wait_for(lambda: site.health().status_code == 200, 10)

    site.redis.process.send_signal(signal.SIGSTOP)
    assert site.health().status_code == 503
    for _ in range(3):
        site.wait_for_moves()
    site.redis.process.send_signal(signal.SIGCONT)
    wait_for(lambda: site.health().status_code == 200, 10)
    assert site.refusals() == set()
    site.check_nothing_is_lost()


@pytest.mark.parametrize("mode", [pytest.param("fast", marks=pytest.mark.release), "immediate"])
def test_postgresql_is_restarted(open_site, mode):
    site = open_site(scaled=True)
    site.start_duels()
    site.postgresql.stop(mode)
    wait_for(lambda: site.refusals() == {"unavailable"})
    assert site.health().json()["database"] == "no answer"
    page = web.get(site.servers[0].url)
    assert (page.status_code, "Your duels are safe" in page.text) == (503, True)
    site.postgresql.start()
    site.check_nothing_is_lost()


def test_sqlite_is_locked_by_another_process(open_site):
    site = open_site()
    site.start_duels()
    with closing(sqlite3.connect(site.folder / "duelo.sqlite3", timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        wait_for(lambda: site.refusals() == {"unavailable"})
        wait_for(lambda: site.health().json()["database"] == "not being written")
        assert web.get(site.servers[0].url).status_code == 200
        with Socket(site.servers[0], f"/ws/duels/{site.pairs[0]['duels'][0]['id']}/") as spectator:
            spectator.until("own-seat-player", seconds=3)  # reads do not queue behind the waiting moves
    site.check_nothing_is_lost()


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("NOT RUN: mounting a small disk needs root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_the_disk_fills_up(small_disk, open_site):
    site = open_site(folder=small_disk)
    site.start_duels()
    with closing(sqlite3.connect(site.folder / "duelo.sqlite3", timeout=30)) as other:
        other.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would have room of its own
    with suppress(OSError):
        (small_disk / "filler").write_bytes(bytes(40 * 2**20))
    wait_for(lambda: site.refusals() == {"unavailable"})
    wait_for(lambda: any(player.resends for player in site.players))
    (small_disk / "filler").unlink()
    site.check_nothing_is_lost()
