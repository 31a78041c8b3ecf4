"""Moves on their way from the sockets to the database.

A lone move goes at once. Those that come close behind it go together, and share a thread hop and, on SQLite, a
commit, which cost more than the move itself. Nobody is answered before that commit.
"""

import asyncio
from contextlib import nullcontext
from typing import NamedTuple

from django import db

from config.db import threads
from config.live.batches import Batch
from duels.live.rooms import DuelRoom
from duels.models import Duel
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
        self._waiting: dict[asyncio.Future[None], Request] = {}
        self._batch = Batch(self._save_waiting, SECONDS_BETWEEN_BATCHES)

    async def play(self, request: Request) -> None:
        """Returns after the commit, or raises why there was none. Pages hear of the move from their room."""
        answer: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = request
        self._batch.ask()
        await answer

    async def _save_waiting(self) -> None:
        waiting = {answer: self._waiting.pop(answer) for answer in list(self._waiting)[:LARGEST_BATCH]}
        if self._waiting:
            self._batch.ask()
        try:
            errors = await threads.moves.run(_save, list(waiting.values()))
        except Exception as error:  # any that was saved all the same is a repeat when its page sends it again
            errors = [error] * len(waiting)
        for answer, failure in zip(waiting, errors, strict=True):
            if answer.cancelled():
                continue
            if failure:
                answer.set_exception(failure)
            else:
                answer.set_result(None)


def _save(requests: list[Request]) -> list[Exception | None]:
    errors: list[Exception | None] = []
    saved: dict[DuelRoom, Duel] = {}  # the opponent's move may be in the same batch
    # On PostgreSQL, two processes that each held several duels could deadlock.
    together = len(requests) > 1 and db.connection.vendor == "sqlite"
    with db.transaction.atomic() if together else nullcontext():
        for room, player_id, move, seen in requests:
            assert room.duel
            try:
                saved[room] = play(saved.get(room, room.duel), player_id, move, seen)
                errors.append(None)
            except db.Error:
                raise
            except Exception as error:  # a refusal, or a damaged duel, concerns its own player only
                errors.append(error)
    return errors


move_queue = MoveQueue()
