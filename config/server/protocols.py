"""Daphne's connections, with limits on a request's body and on what piles up unread, and with less work for a frame."""

import asyncio
import time
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import reactor

MAX_BODY_BYTES = 64 * 1024
MAX_FRAME_BYTES = 256 * 1024
MAX_UNREAD_BYTES = 512 * 1024
SECONDS_TO_READ = 60
_WHY = "A request may be 64 kB at most.\nUna petición puede ocupar 64 kB como máximo.\n".encode()
_TOO_LARGE = (
    b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8\r\n"
    b"Content-Length: %d\r\n\r\n%s" % (len(_WHY), _WHY)
)


class BoundedRequest(WebRequest):
    """Daphne would store the whole body, of any size, before Django could refuse it."""

    _refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)  # in memory, whatever was announced
        if length and length > MAX_BODY_BYTES:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:
        if not self._refused and self.content.tell() + len(data) > MAX_BODY_BYTES:
            self._refuse()
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if not self._refused:
            super().requestReceived(*request_line)

    async def wait_until_read(self) -> None:
        """Daphne would take a stream as fast as it is made, and keep all of it for a slow client."""
        give_up_at, pause = time.monotonic() + SECONDS_TO_READ, 0.001
        while self.channel and self.channel.transport.producerPaused:
            if time.monotonic() > give_up_at:
                self.channel.transport.abortConnection()
            await asyncio.sleep(pause := min(2 * pause, 0.1))

    def handle_exception(self, exception: Exception) -> None:
        """Half a file must not pass for a whole one."""
        if not self._response_started:
            super().handle_exception(exception)
        elif self.channel:
            self.channel.transport.abortConnection()

    def _refuse(self) -> None:
        self._refused = True
        self.transport.write(_TOO_LARGE)
        # Not at once: closing on a client that is still sending would discard the answer.
        reactor.callLater(1, self.transport.loseConnection)


class BoundedRequests(HTTPFactory):
    def buildProtocol(self, address: Any) -> Any:
        channel = super().buildProtocol(address)
        channel.requestFactory = BoundedRequest
        return channel


class BoundedSocket(WebSocketProtocol):
    """Twisted tells a producer when the client stops reading. Past a limit it is dropped, and catches up later."""

    _unread: int | None = None

    def onOpen(self) -> None:
        super().onOpen()
        self.transport.unregisterProducer()  # the HTTP request that was upgraded
        self.transport.registerProducer(self, True)

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    stopProducing = resumeProducing

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        """Write at once, unless something is waiting.

        Twisted would first ask the event loop whether it may write, which adds about 5% to the CPU time of a move.
        """
        transport = self.transport
        if transport.connected and not (transport.dataBuffer or transport._tempDataLen or transport.disconnecting):
            sent = transport.writeSomeData(data)
            data = data[sent:] if isinstance(sent, int) else data  # Twisted will meet the same error
        if data:
            transport.write(data)

    def serverSend(self, content: str, binary: bool = False) -> None:
        if self._unread is not None:
            self._unread += len(content)
            if self._unread > MAX_UNREAD_BYTES:
                self.dropConnection(abort=True)
                return
        super().serverSend(content, binary)
