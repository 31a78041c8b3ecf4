"""ASGI middleware that runs before Django: proxy headers, allowed hosts, and limits on concurrent requests."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from ipaddress import ip_address
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from config.api.handler import PROGRAMS_PATH
from config.operations import proxies
from config.web.limits import network_of
from config.web.middleware import OWN_ERROR, PROBES

Scope = dict[str, Any]
App = Callable[[Any, Any, Any], Awaitable[None]]

PAGES_AT_ONCE = 8
PAGES_OF_ONE_CLIENT = 3
PAGES_OF_ONE_ADDRESS = 6
PASSWORDS_AT_ONCE = 2
PROBES_AT_ONCE = 2
PAUSE_RATIO = 4
LONGEST_PAUSE = 0.5  # in seconds
MOST_WAITING = 500
BUSY = "The site is very busy. Try again in a moment.\nEl sitio está muy ocupado. Vuelve a probar en un momento.\n"


def behind_proxies(app: App) -> App:
    """Takes the client's address and scheme from the headers, but only from a declared proxy."""
    is_https = settings.PUBLIC_URL.startswith("https:")
    watcher = proxies.Watcher()

    async def wrapper(scope: Scope, receive: Any, send: Any) -> None:
        address, port = scope.get("client") or ("127.0.0.1", 0)  # A Unix socket has none.
        scheme = "https" if is_https else "http"
        forwarded = _header(scope, b"x-forwarded-for")
        if any(forwarded):
            watcher.saw_forwarding_by(address)
        if proxies.is_listed(address):
            scheme = _header(scope, b"x-forwarded-proto")[-1] or scheme
            # Each proxy appends its client's address. Entries before the last untrusted address may be forged.
            while forwarded and proxies.is_listed(address) and _is_address(forwarded[-1]):
                address = forwarded.pop()
        scope["client"] = (address, port)
        scope["root_path"] = ""  # Daphne lets any client set this by a header, and Django puts it before every link.
        if scope["type"] == "http":
            scope["scheme"] = "https" if scheme == "https" else "http"
        await app(scope, receive, send)

    return wrapper


def for_hosts(app: App, names: Sequence[str], bound: str = "") -> App:
    """Without a public URL, allows only these host names, localhost, and the IP address that the client connected to.

    `bound` is the address that the server listens on. It is put into the scope for `config.web.addresses`.
    """

    async def wrapper(scope: Scope, receive: Any, send: Any) -> None:
        local_address, scope["bound"] = (scope.get("server") or [""])[0], bound
        allowed = [*names, "localhost", "127.0.0.1", "[::1]", local_address, f"[{local_address}]"]
        if not all(validate_host(split_domain_port(host)[0], allowed) for host in _header(scope, b"host") if host):
            # An invalid Host makes Django answer with its usual 400 page. The probes ignore the header.
            invalid = b" needs DUELO_PUBLIC_URL"
            scope["headers"] = [(key, value + invalid if key == b"host" else value) for key, value in scope["headers"]]
        await app(scope, receive, send)

    return app if settings.PUBLIC_URL else wrapper


async def send_unavailable(send: Any, why: str) -> None:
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


class _Queue:
    def __init__(self, size: int) -> None:
        self._slots = asyncio.Semaphore(size)
        self._requests = 0

    async def enter(self, held: AsyncExitStack) -> bool:
        """Waits for a free slot, which is released when `held` closes. Returns False if the queue is full."""
        if self._requests >= MOST_WAITING:
            return False
        self._requests += 1
        held.callback(self._leave)
        await held.enter_async_context(self._slots)
        return True

    def _leave(self) -> None:
        self._requests -= 1


class _PausingQueue(_Queue):
    """Serves one request at a time, and after each pauses for longer than that one took."""

    def __init__(self) -> None:
        super().__init__(1)
        self._paused_until = 0.0

    async def enter(self, held: AsyncExitStack) -> bool:
        if not await super().enter(held):
            return False
        await asyncio.sleep(self._paused_until - time.monotonic())
        held.callback(self._pause, time.monotonic())
        return True

    def _pause(self, started_at: float) -> None:
        now = time.monotonic()
        self._paused_until = now + min(PAUSE_RATIO * (now - started_at), LONGEST_PAUSE)


def limit_concurrency(app: App) -> App:
    """Limits how many requests run at once. Django would give each a thread and a connection, and starve the sockets.

    Checking a password is slow on purpose, so those requests have their own queue. A request first waits in a queue for
    its session and in one for its IP address, so that one client cannot fill a shared queue. A streamed response
    releases its slots when it begins.

    Programs move far faster than people, so their requests have a queue that pauses after each one. However
    many they send, they get about a fifth of the process's time.
    """
    pages, passwords, probes = _Queue(PAGES_AT_ONCE), _Queue(PASSWORDS_AT_ONCE), _Queue(PROBES_AT_ONCE)
    programs = _PausingQueue()
    client_queues: WeakValueDictionary[object, _Queue] = WeakValueDictionary()

    async def wrapper(scope: Scope, receive: Any, send: Any) -> None:
        checks_password = scope["method"] == "POST" and scope["path"].startswith("/account")
        queue = probes if scope["path"] in PROBES else passwords if checks_password else pages
        address = network_of(scope["client"][0])
        session = parse_cookie(",".join(_header(scope, b"cookie"))).get(settings.SESSION_COOKIE_NAME)
        if PROGRAMS_PATH.match(scope["path"]):
            queue, session = programs, _header(scope, b"authorization")[0]
        sizes = {(queue, address, session): PAGES_OF_ONE_CLIENT, (queue, address): PAGES_OF_ONE_ADDRESS}
        own = [client_queues.setdefault(key, _Queue(size)) for key, size in sizes.items()]

        async def answer(message: dict[str, Any]) -> None:
            if message.get("more_body"):
                await held.aclose()
            await send(message)

        async with AsyncExitStack() as held:
            for each in [*own, queue]:
                if not await each.enter(held):
                    await send_unavailable(send, BUSY)
                    return
            await app(scope, _ignoring_disconnect(receive) if scope["method"] == "POST" else receive, answer)

    return wrapper


def _ignoring_disconnect(receive: Any) -> Any:
    """Hides a client's disconnect from Django, so that a POST always runs to its end.

    A double click aborts the first request. Django would drop its response, leaving a new account without a session.
    """
    has_arrived = False

    async def receive_body() -> Any:
        nonlocal has_arrived
        if has_arrived:
            await asyncio.Future()  # Django cancels this wait once it has answered
        message = await receive()
        has_arrived = not message.get("more_body")
        return message

    return receive_body
