"""Two servers, with a data folder each, are one site."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.request import urlopen

import psutil
import psycopg
import pytest
from redis import Redis
from websockets.exceptions import ConnectionClosed

from tests.support import web
from tests.support.collector import collector
from tests.support.server import manage, own_site
from tests.support.services import wait_for
from tests.support.sockets import Socket, post
from tests.support.stage import stage

RUN_OUT_OF_TIME = """
from django.db.models import F
Duel.objects.filter(pk={!r}).update(host_deadline=F("opened_at"), guest_deadline=F("opened_at"))
"""


@pytest.fixture
def site(open_site, tmp_path):
    site = open_site(scaled=True)
    site.servers[1].stop()
    site.servers[1] = site.serve(DUELO_DATA_DIR=own_site(tmp_path / "other")["DUELO_DATA_DIR"])
    return site


def in_shell(site, code):
    done = manage("shell", "--command", code, **site.env)
    assert done.returncode == 0, done.stderr


def is_a_reaction_heard(sender, receiver):
    """Only Redis carries a reaction. One may be lost in the first seconds after a restart, while a relay reconnects."""
    sender.send(type="react", reaction="nice")
    try:
        return receiver.until(lambda frame: frame["type"] == "reaction", seconds=5)
    except TimeoutError:
        return False


def test_moves_reactions_spectators_and_presence_cross_over_also_after_redis_restarts(site):
    (pair,) = stage(site.env, pairs=1)["pairs"]
    path, (one, other) = f"/ws/duels/{pair['duels'][0]['id']}/", site.servers
    site.redis.stop()
    site.redis.start()
    for server in site.servers:
        wait_for(lambda: web.get(f"{server.url}/healthz").status_code == 200)  # noqa: B023
    with (
        Socket(one, path, session=pair["sessions"][0]) as host,
        Socket(other, path, session=pair["sessions"][1]) as guest,
        Socket(other, path),
        Socket(other, "/ws/watch/") as watching,
    ):
        guest.move("roll", "score chance")
        host.move("roll")
        guest.until("roll 1 of 3")
        wait_for(lambda: is_a_reaction_heard(host, guest), 30)
        host.until('data-spectators="1"')
        watching.until(lambda frame: all(f"/players/{name}/" in frame.get("html", "") for name in pair["names"]))
        one.stop(9)
        watching.until(lambda frame: 'id="online"' in frame["html"] and f"/{pair['names'][0]}/" not in frame["html"])


def test_limits_bans_and_clocks_hold_across_them(site):
    def ask(server):
        return web.get(f"{server.url}/api/players/x/duels/").status_code

    def is_refused_there_once_refused_here():
        wait_for(lambda: ask(site.servers[0]) == 429)
        return ask(site.servers[1]) == 429

    assert is_refused_there_once_refused_here() or is_refused_there_once_refused_here()  # a minute may just have ended

    staged = stage(site.env, pairs=1, duels=2, bystanders=1)
    (pair,), (one, other) = staged["pairs"], site.servers
    assert manage("moderator", "add", "player2", **site.env).returncode == 0

    @contextmanager
    def under_way(duel):
        path = f"/ws/duels/{duel['id']}/"
        with (
            Socket(one, path, session=pair["sessions"][0]) as host,
            Socket(other, path, session=pair["sessions"][1]) as guest,
        ):
            host.move("roll")
            guest.move("roll", "score chance")
            yield host, guest

    with under_way(pair["duels"][0]) as (host, guest):
        in_shell(site, RUN_OUT_OF_TIME.format(pair["duels"][0]["id"]))
        host.until('data-result="loss"')
        guest.until('data-result="win"')
    with under_way(pair["duels"][1]) as (host, guest):
        post(other, "/admin/accounts/user/1/ban-1/", session=staged["bystanders"][0], reason="No")
        with pytest.raises(ConnectionClosed, match="4401"):
            host.next("never")
        guest.until('data-result="void"')
    assert manage("audit", **site.env).returncode == 0


def test_sockets_keep_their_connections_and_a_rush_of_requests_takes_few(open_site):
    site = open_site(scaled=True)
    site.start_duels()
    count = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid != pg_backend_pid()"
    with psycopg.connect(site.postgresql.url, autocommit=True) as watcher, ThreadPoolExecutor(60) as pool:
        started = watcher.execute("SELECT now()").fetchone()
        site.wait_for_moves()
        moved_since = f"{count} AND backend_start < %s AND query_start > %s AND query ~ '^UPDATE .*_moves'"
        wait_for(lambda: watcher.execute(moved_since, started * 2).fetchone()[0])
        asked = [pool.submit(urlopen, site.servers[0].url + path) for path in ["/", "/healthz"] * 60]
        peaks = []
        while not all(each.done() for each in asked):
            peaks += watcher.execute(count).fetchone()
        assert ({each.result().status for each in asked}, max(peaks) <= 2 * 20) == ({200}, True)
        wait_for(lambda: watcher.execute(count).fetchone()[0] <= 2 * 8)


def test_events_cross_over_after_a_long_quiet_and_hundreds_at_once(site):
    pairs = stage(site.env, pairs=120)["pairs"]
    with ExitStack() as stack:

        def sit(seat):
            paths = [(f"/ws/duels/{pair['duels'][0]['id']}/", pair["sessions"][seat]) for pair in pairs]
            return [stack.enter_context(Socket(site.servers[seat], path, session=key)) for path, key in paths]

        hosts, guests = sit(0), sit(1)
        for socket in hosts + guests:
            socket.next_turn()
        redis = stack.enter_context(Redis.from_url(site.env["REDIS_URL"]))

        def published():
            return redis.info("commandstats")["cmdstat_publish"]["calls"]

        before = published()
        wait_for(lambda: published() >= before + 2 * 2 * 6)  # Two servers have each sent six echoes and six reports.
        for host in hosts:
            host.send(type="react", reaction="nice")
        assert {guest.next("reaction")["seat"] for guest in guests} == {"other"}


def test_a_process_listens_to_its_own_rooms_only_and_again_after_redis_restarts(site):
    (pair,) = stage(site.env, pairs=1)["pairs"]
    duel_id, (one, other) = pair["duels"][0]["id"], site.servers

    def listeners():
        with Redis.from_url(site.env["REDIS_URL"]) as redis:
            return redis.pubsub_numsub(f"duelo/0__group__duel.{duel_id}")[0][1]

    with Socket(one, f"/ws/duels/{duel_id}/", session=pair["sessions"][0]) as host:
        host.move("roll")
        wait_for(lambda: listeners() == 1)
        with Socket(other, f"/ws/duels/{duel_id}/", session=pair["sessions"][1]) as guest:
            wait_for(lambda: listeners() == 2)
            site.redis.stop()
            site.redis.start()
            wait_for(lambda: listeners() == 2 and web.get(f"{one.url}/healthz").status_code == 200)
            host.send(type="react", reaction="nice")
            assert guest.next("reaction")["seat"] == "other"
        wait_for(lambda: listeners() == 1)
    wait_for(lambda: listeners() == 0)


def test_both_processes_work_off_a_backlog_of_reviews(site):
    with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database:
        collector(site.env, 600)
        database.execute("UPDATE duels_result SET lost = NULL, ended_at = ended_at - interval '1 minute'")
        wait_for(lambda: not database.execute("SELECT 1 FROM duels_result WHERE lost IS NULL").fetchone(), 120)
    # A background process starts with its first job.
    assert [len(psutil.Process(server.process.pid).children()) for server in site.servers] == [1, 1]
