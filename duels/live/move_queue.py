"""Moves on their way from the sockets to the database.

A single move is saved at once. Moves that arrive just after it are saved as a batch, because the switch to a database
thread and, on SQLite, the commit cost more than a move does. No player gets an answer before the commit.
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


class QueuedMove(NamedTuple):
    room: DuelRoom
    player_id: int
    move: Move
    seen: int


class MoveQueue:
    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[None], QueuedMove] = {}
        self._batch = Batch(self._save_waiting, SECONDS_BETWEEN_BATCHES)

    async def play(self, queued_move: QueuedMove) -> None:
        """Returns once the move is committed, or raises the reason why it was not. The room updates the pages."""
        answer: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = queued_move
        self._batch.schedule()
        await answer

    async def _save_waiting(self) -> None:
        waiting = {answer: self._waiting.pop(answer) for answer in list(self._waiting)[:LARGEST_BATCH]}
        if self._waiting:
            self._batch.schedule()
        try:
            errors = await threads.moves.run(_save, list(waiting.values()))
        except Exception as error:  # Pages send these moves again, and any that was saved counts as a repeat.
            errors = [error] * len(waiting)
        for answer, failure in zip(waiting, errors, strict=True):
            if answer.cancelled():
                continue
            if failure:
                answer.set_exception(failure)
            else:
                answer.set_result(None)


def _save(queued_moves: list[QueuedMove]) -> list[Exception | None]:
    errors: list[Exception | None] = []
    saved: dict[DuelRoom, Duel] = {}  # the opponent's move may be in the same batch
    # Only SQLite gets one transaction. On PostgreSQL, two processes that each locked several duels could deadlock.
    together = len(queued_moves) > 1 and db.connection.vendor == "sqlite"
    with db.transaction.atomic() if together else nullcontext():
        for room, player_id, move, seen in queued_moves:
            assert room.duel
            try:
                saved[room] = play(saved.get(room, room.duel), player_id, move, seen)
                errors.append(None)
            except db.Error:
                raise
            except Exception as error:  # A refusal or a damaged duel must not fail the other moves.
                errors.append(error)
    return errors


move_queue = MoveQueue()
