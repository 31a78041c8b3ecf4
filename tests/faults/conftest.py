import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import Queue

import pytest

from tests.support import web
from tests.support.scripted import cast
from tests.support.server import Server, manage, migrated_site, own_site
from tests.support.services import PostgreSQL, Redis, wait_for
from tests.support.stage import stage

SECONDS_TO_CATCH_UP = 10


class Site:
    """Embedded: one server. Scaled: two, with each pair's players on different ones."""

    def __init__(self, stack, folder, scaled):
        self._stack, self.folder = stack, folder
        self.env, self.every_server = own_site(folder) if scaled else migrated_site(folder), []
        if scaled:
            self.postgresql, self.redis = stack.enter_context(PostgreSQL(durable=True)), stack.enter_context(Redis())
            self.env |= {"DATABASE_URL": self.postgresql.url, "REDIS_URL": self.redis.url}
        self.servers = [self.serve() for _ in range(2 if scaled else 1)]

    def serve(self, *args, **env):
        self.every_server.append(Server(*args, **self.env | env))
        return self._stack.enter_context(self.every_server[-1])

    def health(self):
        return web.get(f"{self.servers[0].url}/healthz", timeout=20)

    def start_duels(self, pairs=6, duels=3, pause=0.5):
        """Scripted players go on in a thread while the test breaks things."""
        self.pairs = stage(self.env, pairs, duels, head_start=True)["pairs"]
        self.players = cast([server.port for server in self.servers], self.pairs, pause)
        started = Queue()

        async def play():
            started.put(asyncio.current_task())
            for player in self.players:
                player.may_move.set()
            await asyncio.gather(*(player.play() for player in self.players))

        self._playing = self._stack.enter_context(ThreadPoolExecutor(1)).submit(asyncio.run, play())
        task = started.get()
        self.loop = task.get_loop()
        self._stack.callback(lambda: self._playing.done() or self.loop.call_soon_threadsafe(task.cancel))
        self.wait_for_moves(seconds=60)

    def wait_for_moves(self, seconds=SECONDS_TO_CATCH_UP):
        """With nobody's help, every player moves again, unless they are waiting for the opponent to finish."""
        assert not any(player.finished for player in self.players), "the duels ended before the fault"
        behind = {player: player.answered for player in self.players}

        def all_moved():
            for player, before in list(behind.items()):
                if player.answered > before or (player.connections and not player.has_moves_left):
                    del behind[player]
            return not behind

        wait_for(all_moved, seconds)

    def wait_for_answers(self, count):
        before = sum(player.answered for player in self.players)
        wait_for(lambda: sum(player.answered for player in self.players) >= before + count)

    def refusals(self):
        return {code for player in self.players for code in player.refusals}

    def check_nothing_is_lost(self):
        self.wait_for_moves()
        for player in self.players:
            player.pause = 0
        self._playing.result(600)
        assert [violation for player in self.players for violation in player.violations] == []
        assert self.refusals() <= {"unavailable"}
        duels = [duel for pair in self.pairs for duel in pair["duels"]]
        with web.Client(base_url=self.servers[0].url) as client:
            for duel in duels:
                seats = client.get(f"/duels/{duel['id']}/record.json").json()["seats"]
                assert [seat["moves"] for seat in seats] == duel["scripts"]
        audit = manage("audit", **self.env)  # one result and one rating change for each seat, among the rest
        assert audit.returncode == 0, audit.stdout
        assert json.loads(manage("status", "--json", **self.env).stdout)["duels"]["finished"] == len(duels)
        wait_for(lambda: self.health().status_code == 200)


@pytest.fixture
def open_site(tmp_path):
    sites = []
    with ExitStack() as stack:

        def start(scaled=False, folder=None):
            sites.append(Site(stack, folder or tmp_path / "site", scaled))
            return sites[-1]

        yield start
    logs = "".join(server.log for site in sites for server in site.every_server)
    assert "Traceback" not in logs, logs[-3000:]


@pytest.fixture(params=["embedded", "scaled"])
def either_site(request, open_site):
    return open_site(scaled=request.param == "scaled")
