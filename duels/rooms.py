"""The sockets of one process that are at one table."""

from typing import TYPE_CHECKING, Self

from accounts.live import database
from accounts.live.fragments import Fragments
from accounts.live.hub import Event, Room
from duels.models import Duel
from duels.presenters.table import table
from duels.selectors import load
from duels.sight import view_of

if TYPE_CHECKING:
    from duels.consumers import TableConsumer  # noqa: F401 - named in the base class


class DuelRoom(Room["TableConsumer"]):
    kind = "duel"

    def __init__(self, key: str) -> None:
        super().__init__(key)
        # The last state read or saved. Moves start from it, and the UPDATE proves whether it was current.
        self.duel: Duel | None = None
        self._for_spectators: dict[str, Fragments] = {}

    async def receive(self, event: Event, attachment: Duel | None) -> None:
        if attachment:
            await self.show(attachment)
        elif self._is_behind(event["version"]):
            await self.reload()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        current = Duel.objects.filter(pk__in=[room.key for room in rooms]).values_list("pk", "version")
        versions = await database.reads.run(lambda: dict(current))
        for room in rooms:
            if room._is_behind(versions.get(room.key, -1)):
                await room.reload()

    async def reload(self) -> None:
        await self.show(await database.reads.run(load, self.key))

    async def show(self, duel: Duel) -> None:
        if not self._is_behind(duel.version):
            return
        self.duel, self._for_spectators = duel, {}
        # Players first: they are waiting for their dice.
        for socket in sorted(self.sockets, key=lambda socket: duel.seat_of(socket.player_id) is None):
            await socket.update()

    def for_spectators(self, language: str) -> Fragments:
        """Rendered once for all who watch."""
        assert self.duel
        if language not in self._for_spectators:
            self._for_spectators[language] = table(view_of(self.duel, None), language)
        return self._for_spectators[language]

    def _is_behind(self, version: int) -> bool:
        return version > (self.duel.version if self.duel else -1)
