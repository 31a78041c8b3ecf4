"""Sixteen scripted players on two workers, which are killed while they play and while they pair."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import httpx
import psutil
import psycopg

from duels.rules.card import Rules
from tests.support import web
from tests.support.cards import random_play
from tests.support.scripted import cast
from tests.support.server import manage
from tests.support.services import wait_for
from tests.support.sockets import post
from tests.support.stage import stage

ROUNDS = 4
WAITS_TO_SAVE_PAIRINGS = "SELECT pid FROM pg_locks WHERE NOT granted AND relation = 'tournaments_pairing'::regclass"


class Night:
    def __init__(self, site, database):
        site.servers[0].stop(), site.servers[1].stop()
        self.server, self.database, self.rng = site.serve("--workers", "2"), database, Random(0)
        self.organiser, *sessions = stage(site.env, bystanders=17)["bystanders"]
        self.sessions = {f"player{number}": session for number, session in enumerate(sessions, 1)}
        post(self.server, "/tournaments/new/", session=self.organiser, name="Club night", rounds=ROUNDS)
        for session in sessions:
            post(self.server, "/tournaments/1/join/", session=session)

    def get(self, path):
        def answer():
            with suppress(httpx.TransportError):
                return web.get(self.server.url + path).raise_for_status().json()

        return wait_for(answer, 60)

    def one(self, query, *values):
        return self.database.execute(query, values).fetchone()

    def kill_workers(self, count):
        children = psutil.Process(self.server.process.pid).children()
        workers = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
        assert len(workers) == 2
        for worker in workers[:count]:
            worker.kill()

    def kill_everything(self):
        self.kill_workers(2)
        self.server.stop(9)
        self.server.start()

    def end_the_break(self):
        wait_for(lambda: self.one("UPDATE tournaments_tournament SET due_at = now() WHERE due_at > now() RETURNING 1"))

    def play_round(self, number, meanwhile):
        wait_for(lambda: self.one("SELECT round FROM tournaments_tournament") == (number,), 60)
        pairs = [self._scripted(each) for each in self.get("/api/tournaments/1/")["rounds"][number - 1]]
        players = cast([self.server.port], pairs, pause=0.15)

        async def play():
            for player in players:
                player.may_move.set()
            await asyncio.wait_for(asyncio.gather(*(player.play() for player in players)), 240)

        with ThreadPoolExecutor(1) as thread:
            playing = thread.submit(asyncio.run, play())
            wait_for(lambda: all(player.answered for player in players), 60)
            meanwhile()
            playing.result()
        assert [violation for player in players for violation in player.violations] == []
        return sum(player.drops for player in players)

    def _scripted(self, pairing):
        (seed,) = self.one("SELECT seed FROM duels_duel WHERE id = %s", pairing["duel"])
        scripts = [[str(move) for move in random_play(Rules(), bytes.fromhex(seed), self.rng)[0]] for _ in range(2)]
        duel = {"id": pairing["duel"], "seed": seed, "scripts": scripts}
        return {"sessions": [self.sessions[name] for name in pairing["players"]], "duels": [duel]}


def count_independently(records):
    points, margins = Counter(), Counter()
    for record in records:
        for own, other in (record["seats"], record["seats"][::-1]):
            lead = own["total"] - other["total"]
            points[own["player"]] += 1 if lead > 0 else 0.5 if lead == 0 else 0
            margins[own["player"]] += sorted([-100, lead, 100])[1]
    scores = {name: (points[name], margins[name]) for name in points}
    return {name: (1 + sum(other > own for other in scores.values()), *own) for name, own in scores.items()}


def test_sixteen_players_reach_the_standings_of_an_independent_count_through_kill_9(open_site):
    site = open_site(scaled=True)
    with psycopg.connect(site.postgresql.url, autocommit=True) as database:
        night = Night(site, database)
        post(night.server, "/tournaments/1/start/", session=night.organiser)
        assert night.play_round(1, lambda: night.kill_workers(1))

        # The round's duels are written, and its pairings wait for this lock, when both workers die.
        wait_for(lambda: night.one("SELECT 1 FROM tournaments_tournament WHERE due_at IS NOT NULL"))
        with psycopg.connect(site.postgresql.url) as obstacle:
            obstacle.execute("LOCK TABLE tournaments_pairing IN SHARE MODE")
            night.end_the_break()
            wait_for(lambda: night.one(WAITS_TO_SAVE_PAIRINGS))
            night.kill_workers(2)
        assert night.play_round(2, night.kill_everything)

        night.end_the_break()
        assert night.play_round(3, lambda: night.kill_workers(2))
        night.play_round(4, lambda: None)  # after the whole break
        wait_for(lambda: night.one("SELECT status FROM tournaments_tournament") == ("finished",))
        duel_ids = [duel_id for (duel_id,) in database.execute("SELECT id FROM duels_duel")]

    answer, records = night.get("/api/tournaments/1/"), [night.get(f"/duels/{pk}/record.json") for pk in duel_ids]
    assert sorted(duel_ids) == sorted(each["duel"] for pairings in answer["rounds"] for each in pairings)
    assert (
        len({frozenset(seat["player"] for seat in record["seats"]) for record in records}) == len(records) == 8 * ROUNDS
    )
    standings = {each["name"]: (each["place"], each["points"], each["margin"]) for each in answer["standings"]}
    assert standings == count_independently(records)
    audit = manage("audit", **site.env)
    assert audit.returncode == 0, audit.stdout
