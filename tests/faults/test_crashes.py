import signal
import sys
from pathlib import Path
from random import Random

import psutil
import pytest

from tests.support import web
from tests.support.server import ROOT, Server, migrated_site
from tests.support.services import Redis, wait_for


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("kills", "duels"), [(8, 5), pytest.param(20, 9, marks=pytest.mark.release)])
def test_a_server_is_killed_again_and_again_at_random_moments(either_site, kills, duels):
    site, rng = either_site, Random(20)
    site.start_duels(duels=duels, pause=0.3)
    for _ in range(kills):
        site.wait_for_answers(rng.randrange(25))
        victim = rng.choice(site.servers)
        victim.stop(signal.SIGKILL)
        victim.start()
        site.wait_for_moves()
    assert sum(player.drops for player in site.players) >= kills * len(site.pairs)
    site.check_nothing_is_lost()


def test_off_linux_the_workers_share_one_socket_and_each_can_serve_it_alone(tmp_path):
    start = "from config import cli; from config.server import workers; workers.BALANCES_SOCKETS = False; cli.main()"
    with Redis() as redis:
        env = migrated_site(tmp_path, REDIS_URL=redis.url, PYTHONPATH=ROOT)
        with Server("--workers", "2", command=[sys.executable, "-c", start], **env) as server:
            supervisor = psutil.Process(server.process.pid)
            assert Path("/proc/net/tcp").read_text().count(f":{server.port:04X} 00000000:0000 0A") == 1
            stopped, survivor = supervisor.children()
            stopped.terminate()  # A worker that stops in good order must not shut the socket for the others.
            wait_for(lambda: "is being replaced" in server.log)
            survivor.suspend()
            try:
                assert web.get(f"{server.url}/rules/").status_code == 200
            finally:
                survivor.kill()
            wait_for(lambda: server.log.count("is being replaced") == 2)
            assert {web.get(f"{server.url}/rules/").status_code for _ in range(10)} == {200}
    assert (server.process.returncode, "Traceback" in server.log) == (0, False)


def test_a_killed_worker_is_replaced_and_none_outlives_its_supervisor(open_site):
    site = open_site(scaled=True)
    site.servers = [server] = [site.serve("--workers", "2")]
    site.start_duels(pairs=10, pause=0.6)
    workers = psutil.Process(server.process.pid).children()
    sockets = [
        [each for each in worker.net_connections() if each.raddr and each.laddr.port == server.port]
        for worker in workers
    ]
    assert [bool(each) for each in sockets] == [True, True]
    workers[0].kill()
    wait_for(lambda: "is being replaced" in server.log)
    site.wait_for_moves()
    workers = psutil.Process(server.process.pid).children()
    server.stop(signal.SIGKILL)
    wait_for(lambda: all(map(has_ended, workers)))
    server.start()
    site.check_nothing_is_lost()
    assert server.stop() == 0
