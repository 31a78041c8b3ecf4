"""A group's page with a short history and a long one. `measure` runs in a process with a site's settings."""

import json
import time
from random import Random
from statistics import median

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from tests.support.groups import founded, with_history
from tests.support.players import client_of
from tests.support.server import ROOT, manage, own_site

SIZES = (2_000, 20_000)
# The number of members, and the days over which each of the two histories is spread.
SHAPES = {
    "5 members, one year": (5, (365, 365)),
    "5 members, one year and ten": (5, (365, 3650)),
    "128 members, one year": (128, (365, 365)),
}
RUNS = 60


def compare(folder, **database):
    env = own_site(folder, PYTHONPATH=ROOT, **database)
    assert manage("migrate", **env).returncode == 0
    done = manage("shell", "--command", f"import {__name__} as bench; bench.measure()", **env)
    assert done.returncode == 0, done.stderr
    for name, ((short, few), (long, many)) in json.loads(done.stdout.splitlines()[-1]).items():
        yield name, f"{short:.1f} and {long:.1f} ms, ratio {long / short:.2f} (target 1.3), queries {few} and {many}"


def _page_after(count, members, days):
    """Makes a group with this history, and returns a function that loads its page."""
    first = User.objects.count()
    players = [User.objects.create(username=f"member{first + number}") for number in range(members)]
    group, client = founded(*players), client_of(players[0])
    with_history(group, players, count, days, Random(0))
    return lambda: client.get(group.get_absolute_url(), headers={"Host": "localhost"})


def measure():
    costs = {}
    for name, (members, spans) in SHAPES.items():
        pages = {_page_after(count, members, days): [] for count, days in zip(SIZES, spans, strict=True)}
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
        for page, times in RUNS * list(pages.items()):  # They take turns, so that the machine's drift hits both.
            started = time.perf_counter()
            assert page().status_code == 200
            times.append((time.perf_counter() - started) * 1000)
        costs[name] = [(median(times), _queries_of(page)) for page, times in pages.items()]
    print(json.dumps(costs))


def _queries_of(page):
    with CaptureQueriesContext(connection) as queries:
        page()
    return len(queries)
