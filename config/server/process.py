"""One Daphne process, and the jobs that run beside its sockets."""

import asyncio
import multiprocessing
import socket
import sys
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any

from daphne.server import Server
from twisted.internet import defer, reactor
from twisted.logger import globalLogPublisher

from config.live.hub import hub
from config.server import application, garbage, lifecycle, open_files
from config.server.protocols import MAX_FRAME_BYTES, BoundedRequests, BoundedSocket
from config.web import addresses

SECONDS_TO_FINISH = 5
CLOSE_RESTARTING = 1012


class Process(Server):
    def __init__(self, listener: socket.socket, on_ready: Callable[[], None], host: str) -> None:
        bound, port = listener.getsockname()[:2]
        name = addresses.url_host(host or bound)
        super().__init__(
            application.build(["*" if ip_address(bound).is_unspecified else name], bound),
            endpoints=["adopted"],
            ready_callable=self._start,
            websocket_timeout=-1,
            ping_interval=45,  # Pages ping more often than this, so only silent ones are pinged.
            websocket_max_message_size=MAX_FRAME_BYTES,
            websocket_max_frame_size=MAX_FRAME_BYTES,
        )
        self.endpoints: list[str] = []  # Daphne requires an endpoint, but its `fd:` kind supports only IPv4.
        self._listener, self._on_ready = listener, on_ready
        addresses.listening_at = f"http://{name}:{port}"

    def _start(self) -> None:
        loop = asyncio.get_event_loop()
        self.ws_factory.protocol = BoundedSocket
        self.ws_factory.failByDrop = False  # Send a close frame with the reason, instead of just hanging up.
        globalLogPublisher.addObserver(open_files.ShortageLog())
        self._listener.setblocking(False)
        self._port = reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, BoundedRequests(self))
        self._listener.close()
        if supervisor := multiprocessing.parent_process():  # A worker stops when its supervisor dies.
            loop.add_reader(supervisor.sentinel, self._stop_as_an_orphan, supervisor.sentinel)
        lifecycle.start(loop)
        hub.spawn(garbage.collect_periodically())
        sys.setswitchinterval(0.001)  # A move waits this long for the GIL, several times, if another thread is busy.
        reactor.callWhenRunning(self._on_ready)

    def _stop_as_an_orphan(self, sentinel: int) -> None:
        asyncio.get_event_loop().remove_reader(sentinel)
        self.stop()

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            await protocol.wait_until_read()

    def kill_all_applications(self) -> Any:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._wind_down()))

    async def _wind_down(self) -> None:
        """Stops accepting connections, tells pages to reconnect, and lets requests and moves finish."""
        self._port.stopListening()
        for protocol in list(self.connections):
            if isinstance(protocol, BoundedSocket) and protocol.state == protocol.STATE_OPEN:
                protocol.sendCloseFrame(CLOSE_RESTARTING)
                reactor.callLater(0.5, protocol.dropConnection, abort=True)
        for room in hub.rooms.values():
            room.wind_down()
        running = [each["application_instance"] for each in self.connections.values() if "application_instance" in each]
        if running:
            for unfinished in (await asyncio.wait(running, timeout=SECONDS_TO_FINISH))[1]:
                unfinished.cancel()
            await asyncio.sleep(0.05)  # This lets the last responses be sent.
        await lifecycle.stop()
