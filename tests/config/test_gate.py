"""Requests taking turns."""

import asyncio
from collections import Counter

from config.server import gate


def test_one_client_fills_neither_the_places_nor_the_queue():
    inside, statuses = Counter(), Counter()

    async def run():
        may_answer = asyncio.Event()

        async def page(scope, receive, send):
            inside[scope["path"]] += 1
            await may_answer.wait()
            await send({"status": 200})

        def ask(session):
            async def send(message):
                statuses[session, message.get("status")] += "status" in message

            headers = [(b"cookie", f"theme=dark; sessionid={session}".encode())]
            scope = {"method": "GET", "path": session, "headers": headers, "client": ("127.0.0.1", 1)}
            return asyncio.create_task(site(scope, None, send))

        site = gate.taking_turns(page)
        asked = [*(ask("greedy") for _ in range(gate.MOST_WAITING + 20)), ask("other")]
        await asyncio.wait(asked, return_when=asyncio.FIRST_COMPLETED)
        assert inside == {"greedy": gate.PAGES_OF_ONE_CLIENT, "other": 1}
        may_answer.set()
        await asyncio.gather(*asked)

    asyncio.run(run())
    assert +statuses == {("greedy", 200): gate.MOST_WAITING, ("greedy", 503): 20, ("other", 200): 1}
