"""Scripted players on real sockets. Like the page, they reconnect and send an unanswered move again."""

import asyncio
import json
import random
import re
import time
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from duels.rules.card import Rules, play_all
from duels.rules.moves import parse_move

RESEND_AFTER = 2.5
LONGEST_WAIT = 3
_FILLED = re.compile(r'data-seat="other" data-box="(\w+)" data-state="(?:scored|struck)"')
_OTHERS_DICE = re.compile(r'id="other-throws" class="throws"><span class="dice" role="img" aria-label="([\d ]+)"')


def open_socket(port, path, session=None):
    cookie = {"Cookie": f"sessionid={session}"} if session else {}
    options = {"proxy": None, "ping_interval": None, "compression": None, "close_timeout": 1, "open_timeout": 30}
    return connect(
        f"ws://127.0.0.1:{port}{path}", origin=f"http://127.0.0.1:{port}", additional_headers=cookie, **options
    )


def _boxes(moves):
    return [move.split()[1] for move in moves if move.startswith("score")]


class Player:
    """Plays one seat of a pair's duels, one after the other, and notes whatever should not have happened."""

    def __init__(self, port, pair, seat, pause):
        self.port, self.session, self.duels, self.seat = port, pair["sessions"][seat], pair["duels"], seat
        self.pause = pause  # the mean time from one move to the next
        self.may_move = asyncio.Event()
        self.socket = None
        self.answered = self.resends = self.seen_of_other = 0
        self.latencies = []  # (the move, seconds until its answer)
        self.refusals, self.violations, self.connections, self.drops = [], [], 0, 0
        self.finished = False

    async def play(self):
        for duel in self.duels:
            self.duel, self._others_card = duel, None
            self._script, self._acknowledged, self._sent, self._others = self.duel["scripts"][self.seat], 0, 0, set()
            failures = 0
            while not await self._visit():
                await asyncio.sleep(min(LONGEST_WAIT, 0.25 * 2**failures) * random.uniform(0.5, 1))
                failures += 1
                self.drops += 1
        self.finished = True

    async def _visit(self):
        """One connection. True once it has shown the result."""
        with suppress(OSError, WebSocketException):
            async with open_socket(self.port, f"/ws/duels/{self.duel['id']}/", self.session) as self.socket:
                self.connections += 1
                self._news = asyncio.Event()
                mover = asyncio.create_task(self._move())
                try:
                    async for text in self.socket:
                        if (frame := json.loads(text))["type"] == "confirm":
                            await self.socket.send(json.dumps({"type": "shown", "notices": frame["notices"]}))
                        if self._read(frame):
                            return True
                finally:
                    mover.cancel()
        return False

    async def _move(self):
        await self._news.wait()
        await self.may_move.wait()
        await asyncio.sleep(self.pause * random.random())
        with suppress(WebSocketException):
            while (seen := self._acknowledged) < len(self._script):
                self._sent, started = max(self._sent, seen + 1), time.perf_counter()
                while self._acknowledged == seen:
                    self._news.clear()
                    await self.socket.send(json.dumps({"type": "move", "move": self._script[seen], "seen": seen}))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(RESEND_AFTER):
                            while self._acknowledged == seen:
                                await self._news.wait()
                                self._news.clear()
                    self.resends += self._acknowledged == seen
                waited = time.perf_counter() - started
                self.latencies.append((self._script[seen], waited))
                await asyncio.sleep(max(0, self.pause * random.uniform(0.5, 1.5) - waited))

    def _read(self, frame):
        if frame["type"] == "error":
            self.refusals.append(frame["code"])
        if turn := frame.get("turn"):
            self._note_turn(turn)
        html = frame.get("html", "")
        self._check_secrets(html)
        return "data-result" in html

    def _note_turn(self, turn):
        moves = turn["moves"] if turn["playing"] else len(self._script)
        if moves < self._acknowledged:
            self.violations.append(f"move {self._acknowledged} was acknowledged, and is gone")
        if self._sent and moves > self._sent:
            self.violations.append(f"{self._sent} moves were sent, and the card has {moves}")
        self.answered += bool(self._sent and moves > self._acknowledged)
        self._acknowledged, self._sent = moves, max(self._sent, moves) if self._sent else 0
        self._news.set()

    def _others_dice(self, rounds):
        """Every roll of the opponent's first rounds."""
        moves = map(parse_move, self.duel["scripts"][1 - self.seat])
        if self._others_card is None:
            self._others_card = play_all(Rules(), bytes.fromhex(self.duel["seed"]), moves)
        return {" ".join(map(str, each.dice)) for played in self._others_card.rounds[:rounds] for each in played.throws}

    @property
    def has_moves_left(self):
        return self._acknowledged < len(self._script)

    def _check_secrets(self, html):
        if "other-" not in html and "data-seed" not in html:
            return
        scored = len(_boxes(self._script[: max(self._sent, self._acknowledged)]))
        self._others.update(_FILLED.findall(html))
        if not self._others <= set(_boxes(self.duel["scripts"][1 - self.seat])[:scored]):
            self.violations.append(f"a hidden box was sent after {scored} rounds")
        self.seen_of_other += "other-" in html
        dice = _OTHERS_DICE.search(html)
        if dice and dice[1] not in self._others_dice(scored):
            self.violations.append(f"hidden dice were sent after {scored} rounds")
        if self.duel["seed"] in html and scored < 13:
            self.violations.append("the seed was sent early")


def cast(ports, pairs, pause):
    """Hosts play on the first port, and guests on the last."""
    return [Player(ports[-seat], pair, seat, pause) for pair in pairs for seat in (0, 1)]
