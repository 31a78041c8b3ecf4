"""Moves on their way from the sockets to the database.

A lone move goes at once. Those that come close behind it go together, and share a thread hop and, on SQLite, a
commit, which cost more than the move itself. Nobody is answered before that commit.
"""

import asyncio
from contextlib import nullcontext
from typing import NamedTuple

from django import db

from accounts.live import database
from accounts.live.batches import Batch
from duels.models import Duel
from duels.rooms import DuelRoom
from duels.rules.moves import Move
from duels.services.play import play

SECONDS_BETWEEN_BATCHES = 0.01
LARGEST_BATCH = 50


class Request(NamedTuple):
    room: DuelRoom
    player_id: int
    move: Move
    seen: int


class MoveQueue:
    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[Duel], Request] = {}
        self._batch = Batch(self._save_waiting, SECONDS_BETWEEN_BATCHES)

    async def play(self, request: Request) -> None:
        answer: asyncio.Future[Duel] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = request
        self._batch.ask()
        await answer

    async def _save_waiting(self) -> None:
        waiting = {answer: self._waiting.pop(answer) for answer in list(self._waiting)[:LARGEST_BATCH]}
        if self._waiting:
            self._batch.ask()
        try:
            outcomes = await database.moves.run(_save, list(waiting.values()))
        except Exception as error:  # any that was saved all the same is a repeat when its page sends it again
            outcomes = [error] * len(waiting)
        for answer, outcome in zip(waiting, outcomes, strict=True):
            if answer.cancelled():
                continue
            if isinstance(outcome, Exception):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)


def _save(requests: list[Request]) -> list[Duel | Exception]:
    outcomes: list[Duel | Exception] = []
    saved: dict[DuelRoom, Duel] = {}  # the opponent's move may be in the same batch
    # On PostgreSQL, two processes that each held several duels could deadlock.
    together = len(requests) > 1 and db.connection.vendor == "sqlite"
    with db.transaction.atomic() if together else nullcontext():
        for room, player_id, move, seen in requests:
            assert room.duel
            try:
                saved[room] = play(saved.get(room, room.duel), player_id, move, seen)
                outcomes.append(saved[room])
            except db.Error:
                raise
            except Exception as error:  # a refusal, or a damaged duel, concerns its own player only
                outcomes.append(error)
    return outcomes


move_queue = MoveQueue()
