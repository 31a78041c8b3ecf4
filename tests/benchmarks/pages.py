"""Pages at two sizes of site. Both have 100 players, so each one's history grows tenfold too."""

import json
import time
from contextlib import ExitStack
from statistics import median

import httpx

from tests.support.server import Server, manage, own_site

SIZES = (10_000, 100_000)
RUNS = 75
PAGES = {
    "lobby": "/",
    "profile": "/players/Demo Bruno/",
    "history": "/players/Demo Alba/duels/",
    "history, filtered": "/players/Demo Alba/duels/?outcome=win",
    "leaderboard": "/leaderboard/",
    "admin duels": "/admin/duels/duel/",
    "admin duels, filtered": "/admin/duels/duel/?status__exact=playing",
    "admin duels, annulled": "/admin/duels/duel/?annulled__exact=1",
    "admin duels, searched": "/admin/duels/duel/?q=Demo Hugo 1",
    "admin players": "/admin/accounts/user/",
    "admin reports": "/admin/accounts/report/",
    "admin audit trail": "/admin/accounts/measure/",
}
# Runs in `manage.py shell`: one report and one warning for every 20 duels, a moderator's session, and query counts.
PREPARE = """
import json
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from config import static_files
from config.moderation.group import appoint

static_files.collect()
me, other = User.objects.order_by("pk")[:2]
appoint(me)
cases = range(Duel.objects.count() // 20)
Report.objects.bulk_create(Report(reporter=me, player=other, reason="other") for _ in cases)
Measure.objects.bulk_create(Measure(kind="warn", moderator=me, player=other, reason="No") for _ in cases)
client, queries = Client(headers={"Host": "localhost"}), []
client.force_login(me)
for path in %r:
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200, path
    queries.append(len(captured))
print(json.dumps([client.cookies["sessionid"].value, queries]))
"""


def compare(folder):
    with ExitStack() as stack:
        clients, queries = [], []
        for size in SIZES:
            env = own_site(folder / str(size))
            assert manage("demo", "--duels", size, "--players", 100, **env).returncode == 0
            prepared = manage("shell", "--command", PREPARE % list(PAGES.values()), **env)
            assert prepared.returncode == 0, prepared.stderr
            session, counts = json.loads(prepared.stdout.splitlines()[-1])
            server = stack.enter_context(Server(**env))
            clients.append(stack.enter_context(httpx.Client(base_url=server.url, cookies={"sessionid": session})))
            queries.append(counts)
        for (name, path), few, many in zip(PAGES.items(), *queries, strict=True):
            runs = [[_milliseconds(client, path) for client in clients] for _ in range(RUNS)]
            small, large = map(median, zip(*runs, strict=True))
            yield name, f"{large:.1f} / {small:.1f} ms = {large / small:.2f} (target 1.3), queries {many} and {few}"


def _milliseconds(client, path):
    started = time.perf_counter()
    client.get(path).raise_for_status()
    return (time.perf_counter() - started) * 1000
