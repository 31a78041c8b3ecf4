"""A page's socket without the browser."""

import json
import re

from websockets.sync.client import connect

from tests.support import web
from tests.support.players import client_of


def session_of(player):
    return client_of(player).cookies["sessionid"].value


def post(server, path, player=None, *, session=None, status=302, **fields):
    """A button pressed on another page, so that the change happens in the server's own process."""
    token = "a" * 32
    cookie = {"Cookie": f"sessionid={session or session_of(player)}; csrftoken={token}"}
    answer = web.post(server.url + path, data={"csrfmiddlewaretoken": token, **fields}, headers=cookie)
    assert answer.status_code == status
    assert not answer.headers.get("Location", "").startswith("/accounts/login/")


class Socket:
    """As a page in view does, it confirms notices when it reads the request, unless `confirms` is turned off."""

    confirms = True

    def __init__(self, server, path, player=None, *, session=None, origin=True, language="en", query="", headers=()):
        self.session = session or (session_of(player) if player else None)
        self._connecting = connect(
            f"ws://127.0.0.1:{server.port}{path}?language={language}{query}",
            origin=server.url if origin is True else origin,
            additional_headers=dict(headers) | ({"Cookie": f"sessionid={self.session}"} if self.session else {}),
            proxy=None,
            max_size=None,
            max_queue=None,
        )
        self.frames = []
        self.turn = None

    def __enter__(self):
        self.connection = self._connecting.__enter__()
        return self

    def __exit__(self, *error):
        self.connection.close()

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def until(self, wanted, seconds=15):
        """Reads frames up to the first that contains this text, or for which this function is true."""
        while True:
            frame = json.loads(self.connection.recv(seconds))
            self.frames.append(frame)
            self.turn = frame.get("turn", self.turn)
            if frame["type"] == "confirm" and self.confirms:
                self.send(type="shown", notices=frame["notices"])
            if wanted(frame) if callable(wanted) else wanted in frame.get("html", ""):
                return frame

    def next(self, frame_type):
        return self.until(lambda frame: frame["type"] == frame_type)

    def next_turn(self):
        """A table's first such frame holds the whole table. The count of spectators can come before it."""
        return self.until(lambda frame: "turn" in frame)

    def drain(self):
        """The frames that were on their way."""
        read = len(self.frames)
        self.send(type="ping")
        self.next("pong")
        return [frame for frame in self.frames[read:-1] if frame["type"] == "update"]

    def move(self, *texts):
        if self.turn is None:
            self.next_turn()
        for text in texts:
            self.send(type="move", move=text, seen=self.turn["moves"])
            answer = self.until(lambda frame: "turn" in frame or frame["type"] == "error")
            assert answer["type"] == "update", answer
        return answer

    @property
    def html(self):
        return "".join(frame.get("html", "") for frame in self.frames)

    def cell(self, seat, box):
        """The state in which the page would show a cell now."""
        return re.findall(rf'data-seat="{seat}" data-box="{box}" data-state="(\w+)"', self.html)[-1]


def at_table(server, duel, player=None, **options):
    return Socket(server, f"/ws/duels/{duel.pk}/", player, **options)
