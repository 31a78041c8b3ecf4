"""What a request passes before Django sees it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from ipaddress import ip_address
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from config.web.limits import network_of
from config.web.middleware import OWN_ERROR, PROBES

Scope = dict[str, Any]
App = Callable[[Any, Any, Any], Awaitable[None]]

PAGES_AT_ONCE = 8
PAGES_OF_ONE_CLIENT = 3
PAGES_OF_ONE_ADDRESS = 6
PASSWORDS_AT_ONCE = 2
PROBES_AT_ONCE = 2
MOST_WAITING = 500
BUSY = "The site is very busy. Try again in a moment.\nEl sitio está muy ocupado. Vuelve a probar en un momento.\n"


def behind_proxies(app: App) -> App:
    """Takes the client's address and scheme from the headers, but only from a declared proxy."""
    is_https = settings.PUBLIC_URL.startswith("https:")

    async def gate(scope: Scope, receive: Any, send: Any) -> None:
        address, port = scope.get("client") or ("127.0.0.1", 0)  # A Unix socket has none.
        scheme = "https" if is_https else "http"
        if _is_proxy(address):
            scheme = _header(scope, b"x-forwarded-proto")[-1] or scheme
            # Each proxy appends whom it heard from. What stands before the first stranger may be made up.
            forwarded = _header(scope, b"x-forwarded-for")
            while forwarded and _is_proxy(address) and _is_address(forwarded[-1]):
                address = forwarded.pop()
        scope["client"] = (address, port)
        scope["root_path"] = ""  # Daphne takes it from any client's header, and Django puts it before every link
        if scope["type"] == "http":
            scope["scheme"] = "https" if scheme == "https" else "http"
        await app(scope, receive, send)

    return gate


def for_hosts(app: App, names: Sequence[str], bound: str = "") -> App:
    """A site without a public URL answers to these names, to localhost, and to the address that was called.

    `bound` is the address that it listens on, for `config.web.addresses`.
    """

    async def gate(scope: Scope, receive: Any, send: Any) -> None:
        called, scope["bound"] = (scope.get("server") or [""])[0], bound
        allowed = [*names, "localhost", "127.0.0.1", "[::1]", called, f"[{called}]"]
        if not all(validate_host(split_domain_port(host)[0], allowed) for host in _header(scope, b"host") if host):
            # Django then refuses it with its usual page, which quotes it under `runserver`. Probes never look at it.
            spoilt = b" needs DUELO_PUBLIC_URL"
            scope["headers"] = [(key, value + spoilt if key == b"host" else value) for key, value in scope["headers"]]
        await app(scope, receive, send)

    return app if settings.PUBLIC_URL else gate


async def turn_away(send: Any, why: str) -> None:
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"retry-after", b"5"), (OWN_ERROR.encode(), b"true")]
    await send({"type": "http.response.start", "status": 503, "headers": headers})
    await send({"type": "http.response.body", "body": why.encode()})


def _header(scope: Scope, name: bytes) -> list[str]:
    values = b",".join(value for key, value in scope["headers"] if key == name)
    return [each.strip() for each in values.decode("latin-1").split(",")]


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def _is_proxy(address: str) -> bool:
    return any(ip_address(address) in network for network in settings.PROXIES)


class _Lane:
    def __init__(self, width: int) -> None:
        self._places = asyncio.Semaphore(width)
        self._requests = 0

    async def enter(self, held: AsyncExitStack) -> bool:
        """Waits for a place, which is given up with `held`. False if the queue is full."""
        if self._requests >= MOST_WAITING:
            return False
        self._requests += 1
        held.callback(self._leave)
        await held.enter_async_context(self._places)
        return True

    def _leave(self) -> None:
        self._requests -= 1


def taking_turns(app: App) -> App:
    """Django would give every request a thread and a database connection at once, and starve the sockets.

    Checking a password is slow on purpose, so those requests have a lane of their own. Each client first queues behind
    its own requests and its address's, so that it cannot fill a lane. A stream gives up its places as it begins.
    """
    pages, passwords, probes = _Lane(PAGES_AT_ONCE), _Lane(PASSWORDS_AT_ONCE), _Lane(PROBES_AT_ONCE)
    of_clients: WeakValueDictionary[object, _Lane] = WeakValueDictionary()

    async def gate(scope: Scope, receive: Any, send: Any) -> None:
        checks_password = scope["method"] == "POST" and scope["path"].startswith("/account")
        lane = probes if scope["path"] in PROBES else passwords if checks_password else pages
        address = network_of(scope["client"][0])
        session = parse_cookie(",".join(_header(scope, b"cookie"))).get(settings.SESSION_COOKIE_NAME)
        shares = {(lane, address, session): PAGES_OF_ONE_CLIENT, (lane, address): PAGES_OF_ONE_ADDRESS}
        own = [of_clients.setdefault(key, _Lane(width)) for key, width in shares.items()]

        async def answer(message: dict[str, Any]) -> None:
            if message.get("more_body"):
                await held.aclose()
            await send(message)

        async with AsyncExitStack() as held:
            for each in [*own, lane]:
                if not await each.enter(held):
                    await turn_away(send, BUSY)
                    return
            await app(scope, _to_the_end(receive) if scope["method"] == "POST" else receive, answer)

    return gate


def _to_the_end(receive: Any) -> Any:
    """A second click hangs up on the first. Django would then drop its answer, with the account made and no session."""
    has_arrived = False

    async def receive_body() -> Any:
        nonlocal has_arrived
        if has_arrived:
            await asyncio.Future()  # Django cancels this wait once it has answered
        message = await receive()
        has_arrived = not message.get("more_body")
        return message

    return receive_body
