"""The socket of a tournament's page and projector view. Moves send it no event, so the room polls for them."""

import time
from typing import Self

from accounts.live.consumer import PageConsumer
from accounts.models import Notice
from config.db import threads
from config.live.batches import Batch, without_blocking
from config.live.fragments import Fragments
from config.live.hub import Room
from duels.live.consumers import CLOSE_NOT_FOUND
from duels.models import Rating
from lobby.tournaments.models import Tournament
from lobby.tournaments.notices import ShownOnItsPage
from lobby.tournaments.presenters.page import Page, Viewer
from lobby.tournaments.selectors.state import read_state
from lobby.tournaments.services.locks import TournamentChanged

SECONDS_BETWEEN_BATCHES = 0.3
SECONDS_BETWEEN_CHECKS_ONCE_SETTLED = 60
PAUSE_RATIO = 10  # A tournament that is slow to render is updated less often, which leaves time for its duels.


class TournamentConsumer(PageConsumer):
    async def enter(self) -> None:
        self.tournament_id: int = self.scope["url_route"]["kwargs"]["tournament_id"]
        self.join(TournamentRoom, self.tournament_id).refresh.schedule()

    def already_shows(self, notice: Notice) -> bool:
        return isinstance(notice.definition, ShownOnItsPage) and notice.details["tournament"] == self.tournament_id

    def notice_lookups(self) -> dict[str, object]:
        return {"details__tournament": self.tournament_id}


class TournamentRoom(Room[TournamentConsumer]):
    kind, events = TournamentChanged.room, [TournamentChanged]

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.refresh = Batch(self._send_changes, SECONDS_BETWEEN_BATCHES, PAUSE_RATIO)
        self._unchecked_until = 0.0

    async def handle(self, event: TournamentChanged, attachment: None) -> None:
        self.refresh.schedule()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        for room in rooms:
            if room._unchecked_until <= time.monotonic():
                room.refresh.schedule()

    async def _send_changes(self) -> None:
        sockets = list(self.sockets)
        pages = await threads.lists.run(self._render, sockets)
        async for socket in without_blocking(sockets):
            await (socket.show(pages[socket]) if pages else socket.close(CLOSE_NOT_FOUND))

    def _render(self, sockets: list[TournamentConsumer]) -> dict[TournamentConsumer, Fragments]:
        tournament = Tournament.objects.select_related("organiser__rating").filter(pk=int(self.key)).first()
        if tournament is None:
            return {}
        page = Page(read_state(tournament))
        self._unchecked_until = time.monotonic() + SECONDS_BETWEEN_CHECKS_ONCE_SETTLED if page.state.is_settled else 0
        needs_strength = tournament.terms.max_strength is not None and tournament.takes_players
        player_ids = [each.player_id for each in sockets if each.player_id] if needs_strength else []
        strengths: dict[int | None, int] = {each.pk: each.strength for each in Rating.objects.filter(pk__in=player_ids)}
        return {
            each: page.seen_by(Viewer(each.language, each.player_id, strengths.get(each.player_id))) for each in sockets
        }
