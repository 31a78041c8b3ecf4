"""Programs, and clients that send their tokens."""

import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

from django.test import Client

from accounts.models import User
from accounts.programs import services
from duels.models import Duel
from duels.selectors.duels import load
from tests.support import web
from tests.support.challenges import accepted
from tests.support.duels import EXAMPLE
from tests.support.players import make_player
from tests.support.server import ROOT, environment

SAMPLE_BOT = ROOT / "docs/programming/bot.py"
_numbers = count(1)


def make_program(name=None, owner=None):
    """Its token is in the attribute `token`."""
    program, token = services.create(owner or make_player(), name or f"program{next(_numbers)}")
    program = User.objects.select_related("rating", "owner").get(pk=program.pk)
    program.token = token
    return program


def bearer(program):
    return {"Authorization": f"Bearer {program.token}"}


class Api:
    """The API as one program, through Django's test client."""

    def __init__(self, program):
        self.client = Client(headers=bearer(program), enforce_csrf_checks=True)

    def get(self, path):
        return self.client.get(f"/api/{path}")

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", body, content_type="application/json")

    def move(self, duel, move, seen):
        return self.post(f"duels/{duel.pk}/moves/", move=move, seen=seen)


def refusal_of(answer):
    return answer.status_code, answer.json()["code"]


def duel_with(host, guest, **terms):
    """The duel of an accepted challenge, with the example's dice."""
    duel = accepted(host, guest, **terms)
    Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"])
    return load(duel.pk)


def connect(site, program):
    return web.Client(base_url=f"{site.url}/api", headers=bearer(program))


class Stream:
    def __init__(self, answer):
        self.answer, self.lines = answer, map(json.loads, answer.iter_lines())

    def waiting(self):
        """All that comes before the next heartbeat."""
        return list(iter(self.lines.__next__, {"type": "heartbeat"}))

    def next(self, heartbeats=5):
        """The next event that is no heartbeat."""
        event = next(self.lines)
        assert heartbeats, "nothing came"
        return self.next(heartbeats - 1) if event["type"] == "heartbeat" else event


@contextmanager
def stream_of(site, program):
    with connect(site, program) as client, client.stream("GET", "/events/") as answer:
        assert answer.status_code == 200, answer.read()
        stream = Stream(answer)  # If nothing referred to it, httpx would close the connection.
        yield stream


@contextmanager
def sample_bot(site, program, output, *opponent):
    """The file from the manual, run as its first line says. It prints into the file `output`."""
    command = [sys.executable, "-I", SAMPLE_BOT, site.url, *opponent]
    with output.open("w") as file:
        process = subprocess.Popen(command, env=environment(DUELO_TOKEN=program.token), stdout=file, stderr=file)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
