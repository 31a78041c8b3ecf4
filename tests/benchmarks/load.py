"""Load from this process, and what it costs the servers."""

import asyncio
import gc
import random
import time
from contextlib import asynccontextmanager, suppress
from statistics import quantiles
from typing import NamedTuple

import psutil

from tests.support import web
from tests.support.scripted import cast, open_socket

SECONDS_TO_WARM_UP = 15
PAGE_PINGS_EVERY = 30  # as static/js/socket.js does, away from a table


class Cost(NamedTuple):
    moves: int
    per_second: float
    cpu_ms: float  # of the servers, for each move
    p50_ms: float  # from a roll to its dice
    p99_ms: float
    errors: int
    megabytes: float

    def __str__(self):
        load = f"{self.moves} at {self.per_second:.0f}/s, {self.errors} errors, {self.megabytes:.0f} MB"
        return f"{self.cpu_ms:.2f} ms CPU, p50 {self.p50_ms:.1f} ms, p99 {self.p99_ms:.1f} ms ({load})"


def processes(servers):
    """With all their children."""
    parents = [psutil.Process(server.process.pid) for server in servers]
    return parents + [child for parent in parents for child in parent.children(recursive=True)]


def cpu_seconds(servers):
    return sum(sum(each.cpu_times()[:4]) for each in processes(servers))  # the last two are of children that have ended


def megabytes(servers):
    return sum(each.memory_info().rss for each in processes(servers)) / 1e6


async def measure(servers, work, seconds):
    """`work` are the players or echoers, which are connected and start now."""
    gc.disable()  # a pause here would count as the server's
    for each in work:
        each.may_move.set()
    await asyncio.sleep(SECONDS_TO_WARM_UP)
    cpu, started = cpu_seconds(servers), time.perf_counter()
    for each in work:
        each.latencies.clear()
    await asyncio.sleep(seconds)
    cpu, elapsed = cpu_seconds(servers) - cpu, time.perf_counter() - started
    gc.enable()
    timed = [pair for each in work for pair in each.latencies]
    cuts = quantiles([seconds * 1000 for move, seconds in timed if move.startswith("roll")], n=100, method="inclusive")
    errors = sum(len(each.refusals) + len(each.violations) + each.drops + each.resends for each in work)
    return Cost(
        len(timed), len(timed) / elapsed, cpu * 1000 / len(timed), cuts[49], cuts[98], errors, megabytes(servers)
    )


@asynccontextmanager
async def running(clients):
    """Connects them a few at a time, and stops them afterwards."""
    tasks = []
    try:
        for start in range(0, len(clients), 50):
            tasks += [asyncio.create_task(client.play()) for client in clients[start : start + 50]]
            async with asyncio.timeout(60):
                while not all(client.connections for client in clients[start : start + 50]):
                    await asyncio.sleep(0.1)
            await asyncio.sleep(0.1)
        await asyncio.sleep(3)
        yield clients
        assert not any(task.done() for task in tasks), "a client was dropped, or ran out of duels"
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def start_background(servers, pairs):
    """It would start when a first duel ends, which is in some runs after the warming up."""
    for server in servers:
        if server.is_manage_py:  # and not the textbook
            answer = await asyncio.to_thread(web.get, f"{server.url}/api/players/{pairs[0]['names'][0]}/duels/")
            answer.raise_for_status()


async def duels(servers, pairs, pause, seconds):
    await start_background(servers, pairs)
    async with running(cast([server.port for server in servers], pairs, pause)) as players:
        return await measure(servers, players, seconds)


class Echoer:
    def __init__(self, port, pause):
        self.port, self.pause, self.may_move = port, pause, asyncio.Event()
        self.latencies, self.refusals, self.violations, self.connections = [], [], [], 0
        self.drops = self.resends = 0

    async def play(self):
        async with open_socket(self.port, "/echo/") as socket:
            self.connections += 1
            await self.may_move.wait()
            while True:
                await asyncio.sleep(self.pause * random.uniform(0.5, 1.5))
                started = time.perf_counter()
                await socket.send('{"type": "move", "move": "roll 5 5", "seen": 1}')
                await socket.recv()
                self.latencies.append(("roll", time.perf_counter() - started))


class Bystander:
    """An open page: it reads what comes, and pings now and then."""

    def __init__(self, port, path, session=None):
        self.address, self.connections, self.frames = (port, path, session), 0, 0

    async def play(self):
        async with open_socket(*self.address) as socket:
            self.connections += 1
            patience = PAGE_PINGS_EVERY * random.random()
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience):
                        async for _ in socket:
                            self.frames += 1
                await socket.send('{"type": "ping"}')
                patience = PAGE_PINGS_EVERY
