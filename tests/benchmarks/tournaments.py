"""A round of a tournament at two sizes of its field. `measure` runs in a process with a site's settings."""

import json
import time
from collections import defaultdict
from contextlib import contextmanager
from random import Random
from statistics import median

from django.db import connection

from accounts.models import User
from duels.services.outages import give_back_outage
from lobby.tournaments.presenters.page import Page, Viewer
from lobby.tournaments.rules import pairing
from lobby.tournaments.selectors.state import read_state
from tests.support import tournaments
from tests.support.server import ROOT, manage, own_site

SIZES = (16, 128)
ROUNDS = 7
RUNS = 3


def compare(folder, **database):
    env = own_site(folder, PYTHONPATH=ROOT, **database)
    assert manage("migrate", **env).returncode == 0
    done = manage("shell", "--command", f"import {__name__} as bench; bench.measure()", **env)
    assert done.returncode == 0, done.stderr
    for name, ((small, few), (large, many)) in json.loads(done.stdout.splitlines()[-1]).items():
        each = large / small * SIZES[0] / SIZES[1]
        yield (
            name,
            f"{small:.1f} and {large:.1f} ms, {each:.2f} times as much a player, queries {few:.0f} and {many:.0f}",
        )


def measure():
    costs, rng = defaultdict(lambda: defaultdict(list)), Random(0)

    @contextmanager
    def timed(name, size):
        queries = []
        give_back_outage()  # No server runs.
        with connection.execute_wrapper(lambda execute, *query: queries.append(1) or execute(*query)):
            started = time.perf_counter()
            yield
            costs[name][size].append(((time.perf_counter() - started) * 1000, len(queries)))

    for run in range(RUNS):
        fields = {size: [User.objects.create(username=f"p{run}-{size}-{n}") for n in range(size)] for size in SIZES}
        both = {size: tournaments.opened(field, ROUNDS, field[0]) for size, field in fields.items()}
        for size, tournament in ROUNDS * list(both.items()):
            state = read_state(tournaments.fresh(tournament))
            field, earlier = state.contenders, state.pairs
            with timed("the matching alone", size):
                pairing.pair(field, earlier, rng)
            with timed("starting a round", size):
                tournaments.start(tournament)
            with timed("everybody's page", size):
                page = Page(read_state(tournament))
                for player in fields[size]:
                    page.seen_by(Viewer("es", player.pk))
            for duel in tournaments.duels_in_play(tournament):
                tournaments.win(duel, rng.choice([duel.host, duel.guest]))
            with timed("ending a round", size):
                tournaments.advanced(tournament)
    medians = {name: [list(map(median, zip(*by[size], strict=True))) for size in SIZES] for name, by in costs.items()}
    print(json.dumps(medians))
