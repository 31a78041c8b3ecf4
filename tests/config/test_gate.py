"""Requests taking turns."""

import asyncio
from collections import Counter
from types import SimpleNamespace

import pytest

from config.server import middleware

FLOOD = middleware.MOST_WAITING + 20


@pytest.mark.parametrize(
    ("method", "path", "sessions", "places"),
    [
        ("GET", "/", ["one"] * FLOOD, {"greedy": middleware.PAGES_OF_ONE_CLIENT, "other": 1}),
        ("GET", "/", range(FLOOD), {"greedy": middleware.PAGES_OF_ONE_ADDRESS, "other": 1}),
        ("POST", "/accounts/login/", ["one"] * FLOOD, {"greedy": middleware.PASSWORDS_AT_ONCE}),
    ],
)
def test_one_client_fills_nobody_elses_queue(method, path, sessions, places):
    inside, statuses = Counter(), Counter()

    async def run():
        may_answer = asyncio.Event()

        async def page(scope, receive, send):
            inside[scope["who"]] += 1
            await may_answer.wait()
            await send({"status": 200})

        def ask(who, address, session):
            async def send(message):
                statuses[who, message.get("status")] += "status" in message

            headers = [(b"cookie", f"theme=dark; sessionid={session}".encode())]
            scope = {"who": who, "method": method, "path": path, "headers": headers, "client": (address, 1)}
            return asyncio.create_task(site(scope, None, send))

        site = middleware.limit_concurrency(page)
        asked = [*(ask("greedy", "127.0.0.2", each) for each in sessions), ask("other", "127.0.0.3", "")]
        await asyncio.wait(asked, return_when=asyncio.FIRST_COMPLETED)
        assert inside == places
        may_answer.set()
        await asyncio.gather(*asked)

    asyncio.run(run())
    assert +statuses == {("greedy", 200): middleware.MOST_WAITING, ("greedy", 503): 20, ("other", 200): 1}


def test_the_programs_queue_pauses_after_each_request_and_pages_do_not_wait_for_them(monkeypatch):
    clock, started = SimpleNamespace(now=100), []

    async def page(scope, receive, send):
        started.append((scope["path"], round(clock.now, 3)))
        clock.now += scope["takes"]

    async def run():
        site, may_go_on = middleware.limit_concurrency(page), asyncio.Event()

        async def sleep(seconds):
            await may_go_on.wait()
            clock.now += max(0, seconds)

        def ask(path, number, takes):
            scope = {"method": "GET", "path": path, "takes": takes, "client": (f"127.0.0.{number}", 1), "headers": []}
            return asyncio.create_task(site(scope, None, None))

        monkeypatch.setattr(middleware, "time", SimpleNamespace(monotonic=lambda: clock.now))
        monkeypatch.setattr(asyncio, "sleep", sleep)
        programs = [ask("/api/duels/x/moves/", number, takes) for number, takes in enumerate([0.01, 2, 0])]
        await asyncio.gather(ask("/", 1, 0), ask("/api/duels/x/review/", 1, 0))
        may_go_on.set()
        await asyncio.gather(*programs)

    asyncio.run(run())
    assert started[:2] == [("/", 100), ("/api/duels/x/review/", 100)]
    assert [at for _, at in started[2:]] == [100, 100.05, 102.55]  # The second pause is cut to half a second.
