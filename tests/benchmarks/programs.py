"""What programs cost the people beside them, and how fast duels are exported."""

import asyncio
import io
import json
import os
import random
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import median

import psutil

from config.web.limits import PROGRAM_REQUESTS
from tests.benchmarks import load
from tests.support import web
from tests.support.server import MANAGE, ROOT, Server, environment, in_a_shell, manage, own_site
from tests.support.stage import stage

ROUNDS = 3
PROGRAMS = 10
RELEASE = "c442e94"
_MAKE_PROGRAMS = """
import json
from accounts.programs.services import create
first = User.objects.count()
owners = [User.objects.create(username=f"owner{first + number}") for number in range(%d)]
print(json.dumps([create(owner, f"program{owner.pk}")[1] for owner in owners]))
"""
# A process of its own, so that the programs' own work does not count as the people's waiting.
_PLAY = "import django; django.setup(); from tests.benchmarks.programs import play_in_pairs; play_in_pairs()"


def beside_people(folder, seconds):
    waits = {"alone": [], "at their limit": [], "flat out": []}
    for turn, name in enumerate(ROUNDS * list(waits)):
        env = own_site(folder / str(turn))
        staged = stage(env, pairs=60, duels=3, head_start=True)
        tokens = in_a_shell(_MAKE_PROGRAMS % PROGRAMS, env) if name != "alone" else []
        with Server(**env) as server:
            command = [sys.executable, "-c", _PLAY, str(server.port), str(seconds + load.SECONDS_TO_WARM_UP + 8), name]
            with subprocess.Popen([*command, *tokens], stdout=subprocess.PIPE, cwd=ROOT) as programs:
                cost = asyncio.run(load.duels([server], staged["pairs"], 1.5, seconds))
                report = programs.stdout.read().decode().strip()
            assert programs.returncode == 0
        waits[name].append(cost.p99_ms)
        yield name, f"{cost}{report and ', '}{report}"
    usual = median(waits.pop("alone"))
    for name, each in waits.items():
        yield f"ratio, {name}", f"{median(each):.1f} / {usual:.1f} ms = {median(each) / usual:.2f} (target 1.2)"


def play_in_pairs():
    """Each program keeps its stream open. It spends its allowance evenly, or else flat out, heeding no refusal."""
    os.nice(19)  # A real program runs on its owner's machine.
    port, seconds, pace, *tokens = sys.argv[1:]
    until = time.monotonic() + float(seconds)
    # The stream is a request too, and so is asking for the name.
    interval = 0 if pace == "flat out" else PROGRAM_REQUESTS.seconds / (PROGRAM_REQUESTS.times - 3)
    programs = [_Program(int(port), token, until, interval) for token in tokens]
    names = [each.call("program/", None)["name"] for each in programs]
    with ThreadPoolExecutor(2 * len(tokens) + 1) as threads:
        work = [threads.submit(each.follow) for each in programs]
        # The pairs roll once, twice or three times a round, so that their duels do not all end together.
        work += [threads.submit(each.play, n % 2 and names[n - 1], n // 2 % 3) for n, each in enumerate(programs)]
        for each in work:
            each.result()
    if waits := [wait for each in programs for wait in each.waits]:
        refused = sum(each.refused for each in programs)
        print(f"programs: {len(waits) / float(seconds):.0f}/s, {refused} refused, p50 {median(waits) * 1000:.0f} ms")


class _Program:
    def __init__(self, port, token, until, interval):
        self.port, self.until, self.interval = port, until, interval
        self.headers, self.connection = {"Authorization": f"Bearer {token}"}, HTTPConnection("127.0.0.1", port)
        self.waits, self.seats, self.challenges, self.refused = [], [], [], 0
        self.next_at = 0

    def call(self, path, body):
        while time.monotonic() < self.until:
            time.sleep(max(0, self.next_at - time.monotonic()))
            self.next_at, started = max(self.next_at, time.monotonic()) + self.interval, time.perf_counter()
            self.connection.request("GET" if body is None else "POST", f"/api/{path}", json.dumps(body), self.headers)
            answer = self.connection.getresponse()
            content = json.load(answer)
            self.waits.append(time.perf_counter() - started)
            if answer.status == 200:
                return content
            assert answer.status == 429, content
            self.refused += 1
        return None

    def follow(self):
        stream = HTTPConnection("127.0.0.1", self.port)
        stream.request("GET", "/api/events/", headers=self.headers)
        for event in map(json.loads, stream.getresponse()):
            if time.monotonic() > self.until:
                return
            if event["type"] == "seat":
                self.seats.append(event["duel"])
            elif event["type"] == "challenge":
                self.challenges.append(event["challenge"]["id"])

    def play(self, to_challenge, rolls_unused):
        self.next_at = time.monotonic() + random.uniform(0, self.interval)
        while time.monotonic() < self.until:
            if to_challenge:
                self.call("challenges/", {"opponent": to_challenge})
            while not self.seats and time.monotonic() < self.until:
                if self.challenges:
                    self.call(f"challenges/{self.challenges.pop()}/accept/", {})
                time.sleep(0.01)
            duel = self.seats.pop() if self.seats else None
            while duel and not (own := duel["own"])["done"]:
                move = (
                    "roll" if own["rolls_left"] > rolls_unused else f"score {max(own['offers'], key=own['offers'].get)}"
                )
                duel = self.call(f"duels/{duel['id']}/moves/", {"move": move, "seen": own["seen"]})


# This runs in the old release, on a site that it made.
_LOG_IN = """
import json
from django.db.models import Count
from django.test import Client
player = User.objects.annotate(duels=Count("results")).latest("duels")
player.set_password("secret")
player.save()
client = Client(headers={"Host": "localhost"})
client.force_login(player)
assert client.post("/accounts/reauthenticate/", {"password": "secret"}).status_code == 302
print(json.dumps(client.session.session_key))
"""


def exporting(folder):
    """Both sides read the same site. The old release makes it, and today's code migrates it."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "release", filter="data")
    old, peaks = [sys.executable, str(folder / "release/manage.py")], []
    for size in (2_000, 20_000):
        env = own_site(folder / str(size), with_static_files=False)
        for command in (["demo", "--duels", str(size), "--players", "2"], ["shell", "--command", _LOG_IN]):
            done = subprocess.run([*old, *command], env=environment(**env), capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        before = _old_download(old, env, json.loads(done.stdout.splitlines()[-1]))
        yield f"{RELEASE}, {size}", f"{before:.2f} ms a duel"
        assert manage("migrate", **env).returncode == 0
        for options in ([], ["--format", "csv"], ["--no-names"]):
            each, peak = _export(env, options)
            yield (
                " ".join(["export", *options]),
                f"{each:.2f} ms a duel, {before / each:.1f} times as fast, {peak:.0f} MB",
            )
        peaks.append(peak)
    yield "ratio of memory", f"{peaks[1] / peaks[0]:.2f} (target 1.2; the target for speed is 5)"


def _old_download(command, env, session):
    with Server(command=command, **env) as server:
        started = time.perf_counter()
        answer = web.get(f"{server.url}/account/data.json", cookies={"sessionid": session}, timeout=900)
        elapsed = time.perf_counter() - started
    return elapsed * 1000 / len(answer.json()["duels"])


def _export(env, options):
    """The milliseconds for each duel, with the command's start, and its peak memory."""
    started, peak, silent = time.perf_counter(), 0, subprocess.DEVNULL
    with psutil.Popen(
        [*MANAGE, "export", *options], env=environment(**env), stdout=subprocess.PIPE, stderr=silent
    ) as command:
        for lines, _ in enumerate(command.stdout, 0 if "csv" in options else 1):
            peak = peak if lines % 100 else max(peak, command.memory_info().rss)
    assert command.returncode == 0
    return (time.perf_counter() - started) * 1000 / lines, peak / 1e6
