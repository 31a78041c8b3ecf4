"""The sockets of one process that are at one table."""

import asyncio
from contextlib import suppress
from copy import copy
from typing import Protocol, Self

from accounts.players.badges import Badge
from config.db import threads
from config.live.batches import Batch, without_blocking
from config.live.fragments import Fragments
from config.live.hub import Room
from config.live.presence import presence
from duels.kinds import DiceAccess
from duels.models import Duel
from duels.presenters.table import table
from duels.selectors.duels import load, skip_if_damaged
from duels.selectors.viewing import view_of
from duels.services.events import DuelChanged, Reacted


class _Socket(Protocol):
    """The part of `TableConsumer` that a room uses."""

    player_id: int | None

    @property
    def viewer_id(self) -> int | None: ...
    async def update(self) -> None: ...
    async def show_spectators(self) -> None: ...
    async def show_reaction(self, sender_id: int, reaction: str) -> None: ...


class DuelRoom(Room[_Socket]):
    kind, events = DuelChanged.room, [DuelChanged, Reacted]

    def __init__(self, key: str) -> None:
        super().__init__(key)
        # The latest known state. Moves start from it, and their conditional UPDATE detects if it was out of date.
        self.duel: Duel | None = None
        self.stage = 0  # counts every change other than a plain move
        self.spectators = 0
        self._for_spectators: dict[tuple[str, DiceAccess], Fragments] = {}
        self._spectators_update = Batch(self._update_spectators)

    async def handle(self, event: DuelChanged | Reacted, attachment: Duel | None) -> None:
        if isinstance(event, Reacted):
            for socket in list(self.sockets):
                if socket.player_id == event.player or not event.is_blocked:
                    await socket.show_reaction(event.player, event.reaction)
        elif self.duel and event.moves and event.version == self.duel.version + 1:
            draft = copy(self.duel)  # The event carries the next move, so no query is needed.
            vars(draft).update(event.moves, version=event.version)
            await self._replace(draft, is_a_move=True)
        elif attachment and self._is_behind(attachment.version):
            await self._replace(attachment)
        elif self._is_behind(event.version):
            await self.reload()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        current = Duel.objects.filter(pk__in=[room.key for room in rooms]).values_list("pk", "version")
        versions = await threads.reads.run(lambda: dict(current))
        await asyncio.sleep(0.2)  # Lets the events of moves that were just saved arrive first.
        for room in rooms:
            if room._is_behind(versions.get(room.key, -1)):
                with skip_if_damaged(room.key), suppress(Duel.DoesNotExist):
                    await room.reload()
            await room._count_spectators()

    async def reload(self) -> None:
        duel = await threads.reads.run(load, self.key)
        # A name or a strength can change without the duel changing.
        has_new_badges = self.duel and duel.version == self.duel.version and _badges(duel) != _badges(self.duel)
        if has_new_badges or self._is_behind(duel.version):
            await self._replace(duel)

    def close(self) -> None:
        presence.set_count(self.key, 0)

    async def _count_spectators(self) -> None:
        if not (duel := self.duel):
            return
        presence.set_count(self.key, sum(1 for each in self.sockets if not duel.seat_of(each.viewer_id)))
        if self.spectators != (count := presence.total(self.key)):
            self.spectators = count
            async for socket in without_blocking(self.sockets):
                await socket.show_spectators()

    async def _replace(self, duel: Duel, is_a_move: bool = False) -> None:
        self.duel, self._for_spectators = duel, {}
        self.stage += not is_a_move
        seated = duel.player_ids
        players = [socket for socket in self.sockets if socket.viewer_id in seated]
        for socket in players:
            await socket.update()
        if len(players) < len(self.sockets):
            self._spectators_update.schedule()

    async def _update_spectators(self) -> None:
        """Runs in the background, so that no player waits for a crowd. One update may then cover several moves."""
        assert self.duel
        seated = self.duel.player_ids
        async for socket in without_blocking(each for each in self.sockets if each.viewer_id not in seated):
            await socket.update()

    def for_spectators(self, language: str, dice_access: DiceAccess) -> Fragments:
        """The table's fragments, rendered once for all spectators who have the same language and access."""
        assert self.duel
        if (language, dice_access) not in self._for_spectators:
            self._for_spectators[language, dice_access] = table(view_of(self.duel, None, dice_access), language)
        return self._for_spectators[language, dice_access]

    def _is_behind(self, version: int) -> bool:
        return version > (self.duel.version if self.duel else -1)


def _badges(duel: Duel) -> list[Badge]:
    return [Badge.of(seat.player) for seat in duel.seats if seat.player]
