"""The coach beside a lobby page, for a player with 100 duels and a site with 5,000."""

import re
import time
from collections import defaultdict
from contextlib import contextmanager
from statistics import median

from tests.support import web
from tests.support.server import Server, in_a_shell, manage, own_site
from tests.support.sockets import Socket

RUNS = 60  # as many answers as a player may give in a minute
# Runs in `manage.py shell`: works results in, as the job does after an upgrade. All at once could time out.
PREPARE = """
import json, time
from django.test import Client
from duels.coach.services import studies

client, cards, started = Client(), list(studies.backlog()[:2000]), time.process_time()
studies.study(cards)
each = (time.process_time() - started) / len(cards) * 1000
me = User.objects.get(username="Demo Carmen")
client.force_login(me)
print(json.dumps([client.cookies["sessionid"].value, me.results.first().duel_id, each, studies.backlog().count()]))
"""
# Makes some duels like those of an earlier version, whose story is worked out when they are first opened.
FORGET_STORIES = f"""
import json
duels = list(Duel.objects.order_by("opened_at").values_list("pk", flat=True)[:{RUNS}])
StoredStory.objects.filter(duel__in=duels).delete()
print(json.dumps(duels))
"""


def compare(folder):
    env, times = own_site(folder), defaultdict(list)
    assert manage("demo", "--duels", 5_000, "--players", 100, **env).returncode == 0
    left = True
    while left:
        session, duel_id, backfill, left = in_a_shell(PREPARE, env)
    unopened = in_a_shell(FORGET_STORIES, env)

    @contextmanager
    def timed(name):
        started = time.perf_counter()
        yield
        times[name].append((time.perf_counter() - started) * 1000)

    with Server(**env) as server, web.Client(base_url=server.url, cookies={"sessionid": session}) as client:

        def get(name, path):
            with timed(name):
                return client.get(path).raise_for_status().text

        for _ in range(RUNS):
            get("lobby", "/")
            page = get("a position", "/training/?next")
            box = re.search(r'data-seat="own" data-box="(\w+)" data-state="(?:open|offer)"', page)[1]
            with Socket(server, re.search(r'data-socket="([^"]+)"', page)[1], session=session) as socket:
                socket.drain()
                with timed("its answer"):
                    socket.send(type="move", move=f"score {box}", seen=0)
                    socket.next_turn()
            get("a retry's answer", f"/duels/{duel_id}/retry/host/2/?move=score+chance")
            get("the training page", "/training/")
            get("its chart of all cards", "/training/?period=all")
            get("a review", f"/duels/{duel_id}/replay/")
            get("a first opening", f"/duels/{unopened.pop()}/replay/")
    for name, each in times.items():
        target = " (target 2)" if "answer" in name else ""
        yield name, f"{median(each):.1f} ms, {median(each) / median(times['lobby']):.2f} times the lobby{target}"
    yield "an earlier card", f"{backfill:.1f} ms of CPU"
