"""`make bench`, or `make bench ARGS="moves crowd"` for some parts. docs/contributing/performance.md has the method."""

import asyncio
import os
import resource
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from config.locale.catalogues import compile_catalogues  # noqa: E402
from duels.reviews import solution  # noqa: E402
from tests.benchmarks import (  # noqa: E402
    cheating,
    coach,
    daily,
    groups,
    load,
    loading,
    pages,
    programs,
    sharing,
    tournaments,
    winning,
)
from tests.support.server import ROOT, Server, own_site  # noqa: E402
from tests.support.services import PostgreSQL, Redis, free_port  # noqa: E402
from tests.support.stage import stage  # noqa: E402

SECONDS = 20
CROWD_ROUNDS = 3  # a shared machine's drift is larger than the difference that is looked for
MANY_SOCKETS = {"DUELO_SOCKETS_PER_ADDRESS": 10_000}


def baseline(env):
    server = Server(command=[sys.executable, "-m", "tests.benchmarks.baselines"], PYTHONPATH=ROOT, **env)
    server.port = free_port()
    return server


def against_the_textbook(env, processes, pause, targets):
    """At a pace that both can keep, and flat out, where each player moves as soon as answered."""
    # A player may hold only 10 cards. Flat out, a fast machine would finish them all within the usual time.
    paces = [("paced", pause, 3, SECONDS, targets[0]), ("flat out", 0, 10, SECONDS / 2, targets[1])]
    for pace, each_pause, duels, seconds, target in paces:
        costs = []
        for name, make in [("Duelo", lambda: Server(**env)), ("textbook", lambda: baseline(env))]:
            pairs = stage(env, pairs=60, duels=duels, head_start=True)["pairs"]
            with ExitStack() as stack:
                servers = [stack.enter_context(make()) for _ in range(processes)]
                costs.append(asyncio.run(load.duels(servers, pairs, each_pause, seconds)))
            yield f"{name}, {pace}", costs[-1]
        yield "ratio", f"{costs[0].cpu_ms / costs[1].cpu_ms:.2f} (target {target})"


def moves(folder):
    """CPU per move on SQLite: 60 duels, each player moving every 1.5 s"""
    env = own_site(folder)
    yield from against_the_textbook(env, 1, 1.5, [0.3, 0.13])

    async def echo(server):
        async with load.running([load.Echoer(server.port, 1.5) for _ in range(120)]) as echoers:
            return await load.measure([server], echoers, SECONDS / 2)

    with baseline(env) as server:
        yield "echo", asyncio.run(echo(server))


def scaled(folder):
    """CPU per move on PostgreSQL and Redis: 60 duels, a move every 2 s, the two players on different processes"""
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        env = own_site(folder, DATABASE_URL=postgresql.url, REDIS_URL=redis.url)
        yield from against_the_textbook(env, 2, 2, [0.45, 0.5])


def capacity(folder):
    """The most duels that one process on SQLite carries at a p99 under 100 ms, each player moving every 3 s"""
    ladder = [round(30 * 1.1**rung) for rung in range(38)]
    staged = stage(own_site(folder / "staged"), pairs=ladder[-1], duels=2, head_start=True)["pairs"]
    most = []
    for name, make, rungs in [("Duelo", lambda env: Server(**env), ladder[23:]), ("textbook", baseline, ladder[:15])]:
        holds, fails = -1, len(rungs)
        while fails - holds > 1:
            rung = (holds + fails) // 2
            env = own_site(shutil.copytree(folder / "staged", folder / f"{name}{rung}"), **MANY_SOCKETS)
            with make(env) as server:
                cost = asyncio.run(load.duels([server], staged[: rungs[rung]], 3, SECONDS))
            holds, fails = (rung, fails) if cost.p99_ms < 100 and not cost.errors else (holds, rung)
            yield f"{name}, {rungs[rung]}", cost
        assert 0 <= holds < len(rungs) - 1, "the limit is outside what was tried"
        most.append(rungs[holds])
    yield "ratio", f"{most[0]} / {most[1]} = {most[0] / most[1]:.1f} (target 6)"


def neighbours(folder):
    """A process's CPU for its own 50 duels: alone, and beside 500 on another process"""
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        env = own_site(folder, DATABASE_URL=postgresql.url, REDIS_URL=redis.url)
        yield from sharing.beside_others(env, SECONDS, {"PostgreSQL": postgresql, "Redis": redis})


def reviews(folder):
    """A backlog of 1,000 duels to review, on PostgreSQL: one process, then two"""
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        yield from sharing.a_backlog(own_site(folder, DATABASE_URL=postgresql.url, REDIS_URL=redis.url))


def downloads(folder):
    """A player downloads 20,000 duels: memory against 2,000, and what eight at once do to the others"""
    return sharing.downloads(folder, SECONDS)


def ten_programs(folder):
    """60 duels between people, each moving every 1.5 s: alone, and beside ten programs at their limit or flat out"""
    return programs.beside_people(folder, 2 * SECONDS)


def export(folder):
    """`export` of 2,000 and of 20,000 duels, against c442e94's download of a player's data"""
    return programs.exporting(folder)


def crowd(folder):
    """One process, 500 duels, each player moving every 3 s; then beside 5,000 more players' open pages"""

    async def beside(server, staged, path):
        before = load.megabytes([server])
        async with load.running([load.Bystander(server.port, path, each) for each in staged["bystanders"]]) as idle:
            each = (load.megabytes([server]) - before) * 1000 / max(1, len(idle))
            return await load.duels([server], staged["pairs"], 3, SECONDS), each

    loads = {"alone": ("", 0), "idle pages": ("/ws/", 5000), "lobbies": ("/ws/lobby/", 5000)}
    staged = stage(own_site(folder / "staged"), pairs=500, duels=2, head_start=True, bystanders=5000)
    costs = {name: [] for name in loads}
    for turn, (name, (path, count)) in enumerate(CROWD_ROUNDS * list(loads.items())):
        env = own_site(shutil.copytree(folder / "staged", folder / str(turn)), **MANY_SOCKETS)
        with Server(**env) as server:
            cost, kilobytes = asyncio.run(beside(server, staged | {"bystanders": staged["bystanders"][:count]}, path))
        costs[name].append(cost)
        yield name, f"{cost}, {kilobytes:.0f} kB a socket (target 100)" if count else cost
    yield "median p99, alone", f"{median(cost.p99_ms for cost in costs['alone']):.0f} ms (target 100)"
    alone, *others = (median(cost.cpu_ms for cost in each) for each in costs.values())
    for name, cpu_ms in zip(list(loads)[1:], others, strict=True):
        yield f"median, {name}", f"{cpu_ms / alone:.2f} times the CPU (target 1.2)"


def spectators(folder):
    """One duel with 500 spectators, each player moving every second"""
    env = own_site(folder)
    pairs = stage(env, pairs=1, duels=2)["pairs"]

    async def watched(server):
        path = f"/ws/duels/{pairs[0]['duels'][0]['id']}/"
        async with load.running([load.Bystander(server.port, path) for _ in range(500)]) as fans:
            return await load.duels([server], pairs, 1, SECONDS), min(fan.frames for fan in fans)

    with Server(**env) as server:
        cost, frames = asyncio.run(watched(server))
    yield "players", cost
    yield "spectators", f"each got at least {frames} frames"


def lists(folder):
    """Pages at 100,000 duels, against 10,000"""
    return pages.by_duels(folder)


def players(folder):
    """Lists at 100,000 players, against 10,000: on SQLite, then on PostgreSQL"""
    yield from pages.by_players(folder)
    with PostgreSQL() as small, PostgreSQL() as large:
        yield from pages.by_players(folder / "scaled", [{"DATABASE_URL": each.url} for each in (small, large)])


def abandoned(folder):
    """The lobby of a player with 600 unfinished duels against bots, against 60"""
    return pages.by_abandoned_duels(folder)


def daily_duel(folder):
    """The daily duel at 20,000 cards a day, against 2,000: on SQLite, then on PostgreSQL"""
    yield from daily.compare(folder)
    (folder / "scaled").mkdir()
    with PostgreSQL() as small, PostgreSQL() as large:
        yield from daily.compare(folder / "scaled", [{"DATABASE_URL": each.url} for each in (small, large)])


def tournament(folder):
    """A tournament's round at 16 players and at 128: on SQLite, then on PostgreSQL"""
    yield from tournaments.compare(folder / "embedded")
    with PostgreSQL(durable=True) as postgresql:
        yield from tournaments.compare(folder / "scaled", DATABASE_URL=postgresql.url)


def group(folder):
    """A group's page after 2,000 duels and after 20,000: on SQLite, then on PostgreSQL"""
    yield from groups.compare(folder / "embedded")
    with PostgreSQL(durable=True) as postgresql:
        yield from groups.compare(folder / "scaled", DATABASE_URL=postgresql.url)


def coaching(folder):
    """The coach's pages and answers, against the lobby"""
    return coach.compare(folder)


def fair_play(folder):
    """The checks for cheating, against a duel's review; a ban that annuls 30 wins, and 300"""
    return cheating.compare(folder)


def chances(folder):
    """The chance to win and the good gambles, against what happens in duels between bots"""
    return winning.check(solution.values())


def stories(folder):
    """The chances and the gambles of 1,000 different duels, against their reviews"""
    return winning.cost(solution.values())


def curve(folder):
    """The weights of the curve that gives the chance to win in the first eight rounds"""
    return winning.fit(solution.values())


def first_load(folder):
    """A table on a link of 150 ms and 1.6 Mbit/s: an empty cache against a warm one"""
    return loading.compare(folder)


_IN_ORDER = [
    moves,
    scaled,
    capacity,
    crowd,
    spectators,
    neighbours,
    reviews,
    downloads,
    ten_programs,
    export,
    abandoned,
]
_IN_ORDER += [lists, players, daily_duel, tournament, group, coaching, fair_play, stories, chances, curve, first_load]
PARTS = {part.__name__: part for part in _IN_ORDER}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"No such part: {', '.join(unknown)}. There are: {', '.join(PARTS)}.")
    compile_catalogues()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for name in sys.argv[1:] or PARTS:
        print(f"\n{PARTS[name].__doc__}")
        with tempfile.TemporaryDirectory(prefix="duelo-bench-") as folder:
            for label, figures in PARTS[name](Path(folder)):
                print(f"  {label:22} {figures}", flush=True)
