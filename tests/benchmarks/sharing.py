"""What one player's load, or another process's, costs the rest."""

import asyncio
import subprocess
import sys
import time
from contextlib import ExitStack
from statistics import median, quantiles

import psycopg

from tests.benchmarks import load
from tests.support import web
from tests.support.collector import collector
from tests.support.scripted import cast
from tests.support.server import Server, manage, own_site
from tests.support.stage import stage

ROUNDS = 2
BACKLOG = 1000
# A process of its own, so that reading does not count as the others' waiting.
DOWNLOAD = """
import sys, httpx
with httpx.stream("GET", sys.argv[1], cookies={"sessionid": sys.argv[2]}, timeout=60) as answer:
    assert answer.status_code == 200
    print("begun", flush=True)
    print(sum(map(len, answer.iter_raw())))
"""


def beside_others(env, seconds, services):
    """Also what a move of the 500 costs their process, and each of the `services`."""

    async def measure(own, other, own_pairs, others_pairs):
        await load.start_background([own, other], own_pairs)
        async with (
            load.running(cast([other.port], others_pairs, 3)) as others,
            load.running(cast([own.port], own_pairs, 3)) as players,
        ):
            parts = {"their process": other, **services} if others else {}
            costs = [load.measure([part], others, seconds) for part in parts.values()]
            own_cost, *costs = await asyncio.gather(load.measure([own], players, seconds), *costs)
        return own_cost, {name: cost.cpu_ms for name, cost in zip(parts, costs, strict=True)}

    costs = {0: [], 500: []}
    for count in ROUNDS * list(costs):
        pairs = stage(env, pairs=50 + count, duels=2, head_start=True)["pairs"]
        with Server(**env) as own, Server(**env) as other:
            cost, parts = asyncio.run(measure(own, other, pairs[:50], pairs[50:]))
        costs[count].append(cost.cpu_ms)
        yield f"beside {count}", cost
        yield from ((f"  {name}", f"{cpu_ms:.2f} ms CPU for each of their moves") for name, cpu_ms in parts.items())
    yield "ratio", f"{median(costs[500]) / median(costs[0]):.2f} (target 1.2)"


def a_backlog(env):
    assert manage("demo", "--duels", BACKLOG, **env).returncode == 0
    costs = []
    with psycopg.connect(env["DATABASE_URL"], autocommit=True) as database:

        def when_down_to(duels, servers):
            while (
                left := database.execute("SELECT count(*) FROM duels_result WHERE lost IS NULL").fetchone()[0] / 2
            ) > duels:
                time.sleep(0.1)
            return left, time.perf_counter(), *(load.cpu_seconds([server]) for server in servers)

        for count in (1, 2):
            database.execute(
                "TRUNCATE coach_puzzle, coach_study, duels_storedstory; UPDATE duels_result SET lost = NULL"
            )
            with ExitStack() as stack:
                servers = [stack.enter_context(Server(**env)) for _ in range(count)]
                first, last = when_down_to(BACKLOG * 0.7, servers), when_down_to(BACKLOG * 0.1, servers)
            done, elapsed, *spent = (abs(one - other) for one, other in zip(first, last, strict=True))
            costs.append(sum(spent) * 1000 / done)
            shares = " and ".join(f"{each / sum(spent):.0%}" for each in spent)
            yield f"on {count}", f"{done / elapsed:.0f} duels/s, {costs[-1]:.1f} ms CPU each, {shares} of it"
    yield "ratio", f"{costs[1] / costs[0]:.2f} (target 1.2)"


def downloads(folder, seconds):
    peaks = []
    for size in (2_000, 20_000):
        env = own_site(folder / str(size))
        session = collector(env, size)
        with Server(**env) as server, _download(server, session) as reader:
            started, peak = time.perf_counter(), 0
            while reader.poll() is None:
                peak = max(peak, load.megabytes([server]))
                time.sleep(0.05)
            size_of_file = int(reader.stdout.read()) / 1e6
            yield (
                f"{size} duels",
                f"{peak:.0f} MB, {time.perf_counter() - started:.0f} s, a file of {size_of_file:.0f} MB",
            )
        peaks.append(peak)
    yield "ratio", f"{peaks[1] / peaks[0]:.2f} (target 1.2)"

    waits = {0: [], 8: []}
    for count in ROUNDS * list(waits):
        staged = stage(env, pairs=60, duels=3, head_start=True, bystanders=1)
        with Server(**env) as server, ExitStack() as stack:
            readers = [stack.enter_context(_download(server, session)) for _ in range(count)]
            cost, pages = asyncio.run(_the_others(server, staged, seconds))
            assert all(reader.poll() is None for reader in readers), "a download ended too soon to count"
            for reader in readers:
                reader.kill()
        waits[count].append((cost.p99_ms, pages))
        yield f"beside {count}", f"p99 {cost.p99_ms:.0f} ms for dice, and {pages:.0f} ms for a page"
    usual, beside = ([median(each) for each in zip(*runs, strict=True)] for runs in waits.values())
    yield "ratio", f"{beside[0] / usual[0]:.2f} and {beside[1] / usual[1]:.2f} (target 2)"


def _download(server, session):
    command = [sys.executable, "-c", DOWNLOAD, f"{server.url}/account/data.json", session]
    reader = subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0)
    assert reader.stdout.readline() == b"begun\n"
    return reader


async def _the_others(server, staged, seconds):
    """60 duels, and a player who loads the leaderboard again and again."""
    waits = []

    async def browse():
        async with web.AsyncClient(base_url=server.url, cookies={"sessionid": staged["bystanders"][0]}) as client:
            await asyncio.sleep(load.SECONDS_TO_WARM_UP)
            while True:
                started = time.perf_counter()
                (await client.get("/leaderboard/")).raise_for_status()
                waits.append((time.perf_counter() - started) * 1000)
                await asyncio.sleep(0.1)

    browsing = asyncio.create_task(browse())
    cost = await load.duels([server], staged["pairs"], 1.5, seconds)
    assert not browsing.done(), browsing.exception()
    browsing.cancel()
    return cost, quantiles(waits, n=100, method="inclusive")[98]
