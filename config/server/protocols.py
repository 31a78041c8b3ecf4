"""Two limits that Daphne lacks: on the size of a request's body, and on what piles up for a client that never reads."""

from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import reactor

MAX_BODY_BYTES = 64 * 1024
MAX_FRAME_BYTES = 256 * 1024
MAX_UNREAD_BYTES = 512 * 1024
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

    def serverSend(self, content: str, binary: bool = False) -> None:
        if self._unread is not None:
            self._unread += len(content)
            if self._unread > MAX_UNREAD_BYTES:
                self.dropConnection(abort=True)
                return
        super().serverSend(content, binary)
