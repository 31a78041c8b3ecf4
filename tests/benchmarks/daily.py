"""The daily duel at two numbers of cards a day, over three dates."""

import time
from contextlib import ExitStack

from tests.benchmarks.pages import RUNS, side_by_side
from tests.support import web
from tests.support.server import ROOT, Server, in_a_shell, manage, own_site

SIZES = (2_000, 20_000)
TOKEN = "a" * 32
# Runs in `manage.py shell`. On the same dice totals bunch, so a tenth of the cards tie with the player's.
PREPARE = """
import json
from datetime import timedelta
from random import Random
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from config.setup import static_files
from duels.services.outages import give_back_outage
from tests.support import daily
from tests.support.duels import LOSING

static_files.collect()
size, rng, today, me = %d, Random(0), timezone.localdate(), User.objects.create_user("Me")
for on in (today - timedelta(days=back) for back in (2, 1, 0)):
    totals = [300 if rng.random() < 0.1 else round(rng.gauss(270, 30)) for _ in range(size)]
    daily.crowd(on, [(total, rng.randrange(8000)) for total in totals])
    mine = daily.card(me, *LOSING, on=on)
friends = Entry.objects.filter(day=today).exclude(player=me)[:50]
Follow.objects.bulk_create(Follow(follower=me, followed=each.player) for each in friends)

def client_of(player):
    client = Client(headers={"Host": "localhost"})
    client.force_login(player)
    return client

pages = {
    "lobby": "/",
    "ranking": "/daily/",
    "ranking, followed": "/daily/?followed",
    "API, first page": f"/api/daily/{today}/",
    "API, last page": f"/api/daily/{today}/?page={size // 50}",
    "my place": f"/duels/{mine.pk}/place/",
    "profile": "/players/Me/",
}
client, starters = client_of(me), [client_of(User.objects.create_user(f"new{each}")) for each in range(%d + 1)]
asked = {name: lambda path=path: client.get(path) for name, path in pages.items()}
queries = {}
for name, ask in (asked | {"starting a card": lambda: starters.pop().post("/daily/play/")}).items():
    give_back_outage()  # No server runs yet, and its queries would be counted.
    with CaptureQueriesContext(connection) as captured:
        assert ask().status_code < 400, name
    queries[name] = len(captured)
print(json.dumps([pages, queries, [each.cookies["sessionid"].value for each in (client, *starters)]]))
"""


def compare(folder, databases=({}, {})):
    with ExitStack() as stack:
        sites = []
        for size, database in zip(SIZES, databases, strict=True):
            env = own_site(folder / str(size), PYTHONPATH=ROOT, **database)
            assert manage("migrate", **env).returncode == 0
            prepared = in_a_shell(PREPARE % (size, RUNS), env)
            sites.append((stack.enter_context(Server(**env)), *prepared))
        client = stack.enter_context(web.Client())
        for name in sites[0][2]:
            runs = [[_milliseconds(client, site, name, run) for site in sites] for run in range(RUNS)]
            yield name, side_by_side(runs, [queries[name] for _, _, queries, _ in sites])


def _milliseconds(client, site, name, run):
    server, pages, _, sessions = site
    cookie = {"Cookie": f"sessionid={sessions[0 if name in pages else run + 1]}; csrftoken={TOKEN}"}
    started = time.perf_counter()
    if name in pages:
        client.get(server.url + pages[name], headers=cookie).raise_for_status()
    else:
        answer = client.post(f"{server.url}/daily/play/", data={"csrfmiddlewaretoken": TOKEN}, headers=cookie)
        assert answer.headers["Location"].startswith("/duels/")
    return (time.perf_counter() - started) * 1000
