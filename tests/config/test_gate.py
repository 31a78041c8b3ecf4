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


def test_programs_start_at_intervals_and_pages_do_not_wait_for_them(monkeypatch):
    pauses, served = [], []

    async def page(scope, receive, send):
        served.append(scope["path"])

    async def run():
        site, has_passed = middleware.limit_concurrency(page), asyncio.Event()

        def ask(path, number):
            headers = [(b"authorization", f"Bearer {number}".encode())]
            return site(
                {"method": "GET", "path": path, "headers": headers, "client": (f"127.0.0.{number}", 1)}, None, None
            )

        monkeypatch.setattr(middleware, "time", SimpleNamespace(monotonic=lambda: 100))
        monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(round(seconds, 3)) or has_passed.wait())
        programs = asyncio.gather(*(ask("/api/program/", number) for number in range(10)))
        await asyncio.create_task(ask("/", 1))
        assert served == ["/"]
        has_passed.set()
        await programs

    asyncio.run(run())
    assert pauses == [round(number * middleware.SECONDS_BETWEEN_PROGRAMS, 3) for number in range(10)]
