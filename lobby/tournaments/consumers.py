"""The socket of a tournament's page, and of its projector view. A move sends no event: the room's check shows it."""

import time
from typing import Self

from accounts.live.consumer import PageConsumer
from accounts.models import Notice
from config.db import threads
from config.live.batches import Batch, in_turns
from config.live.fragments import Fragments
from config.live.hub import Room
from duels.live.consumers import CLOSE_NO_SUCH_DUEL as CLOSE_NO_SUCH_PAGE
from duels.models import Rating
from lobby.tournaments.models import Tournament
from lobby.tournaments.notices import ShownOnItsPage
from lobby.tournaments.presenters.page import Page, Viewer
from lobby.tournaments.selectors.sheet import read_sheet
from lobby.tournaments.services.events import TournamentChanged

SECONDS_BETWEEN_BATCHES = 0.3
SECONDS_BETWEEN_CHECKS_ONCE_SETTLED = 60
REST_RATIO = 10  # a large tournament updates less often, and leaves the time to its duels


class TournamentConsumer(PageConsumer):
    async def enter(self) -> None:
        self.tournament_id: int = self.scope["url_route"]["kwargs"]["tournament_id"]
        self.join(TournamentRoom, self.tournament_id).refresh.ask()

    def already_shows(self, notice: Notice) -> bool:
        return isinstance(notice.declaration, ShownOnItsPage) and notice.details["tournament"] == self.tournament_id

    def notice_lookups(self) -> dict[str, object]:
        return {"details__tournament": self.tournament_id}


class TournamentRoom(Room[TournamentConsumer]):
    kind, events = TournamentChanged.room, [TournamentChanged]

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.refresh = Batch(self._send_changes, SECONDS_BETWEEN_BATCHES, REST_RATIO)
        self._unchecked_until = 0.0

    async def handle(self, event: TournamentChanged, attachment: None) -> None:
        self.refresh.ask()

    @classmethod
    async def check(cls, rooms: list[Self]) -> None:
        for room in rooms:
            if room._unchecked_until <= time.monotonic():
                room.refresh.ask()

    async def _send_changes(self) -> None:
        sockets = list(self.sockets)
        pages = await threads.lists.run(self._render, sockets)
        async for socket in in_turns(sockets):
            await (socket.show(pages[socket]) if pages else socket.close(CLOSE_NO_SUCH_PAGE))

    def _render(self, sockets: list[TournamentConsumer]) -> dict[TournamentConsumer, Fragments]:
        tournament = Tournament.objects.select_related("organiser__rating").filter(pk=int(self.key)).first()
        if tournament is None:
            return {}
        page = Page(read_sheet(tournament))
        self._unchecked_until = time.monotonic() + SECONDS_BETWEEN_CHECKS_ONCE_SETTLED if page.sheet.is_settled else 0
        is_asked = tournament.terms.max_strength is not None and tournament.takes_players
        ratings = Rating.objects.filter(pk__in=[each.player_id for each in sockets if each.player_id and is_asked])
        strengths: dict[int | None, int] = {rating.pk: rating.strength for rating in ratings}
        return {
            each: page.seen_by(Viewer(each.language, each.player_id, strengths.get(each.player_id))) for each in sockets
        }
