"""Released functions and classes whose successors take other arguments, or that the project no longer needs."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import TextChoices

from accounts import mail, notices, outbox, sanctions
from accounts.blocks import blocks_of
from accounts.features import declared
from accounts.live import database
from accounts.live.fragments import Fragments
from accounts.live.presence import Presence, presence
from accounts.live.relay import Relay
from accounts.models import NoticeKind, User
from accounts.sessions import SessionStore
from duels.services import reviews, sweep
from lobby import admission
from lobby.notices import INVITED
from lobby.presenters import SharedLists, render_own_lists
from lobby.selectors import OwnContents, SharedContents
from lobby.services.departures import finish_departures

_choices: Any = TextChoices
NoticeKinds = _choices("Kind", {kind.upper(): (kind.name, kind.text) for kind in declared(NoticeKind)})


class Census(NamedTuple):
    online: list[int]
    spectators: dict[str, int]
    sockets: int
    messages: int
    seconds_handling: float

    @property
    def counts(self) -> dict[str, int]:
        return self.spectators


class HallLists(SharedLists):
    def __init__(self, hall: SharedContents) -> None:
        super().__init__(hall)
        self.hall = hall


def own_lists(affairs: OwnContents, player_id: int, language: str) -> Fragments:
    return render_own_lists(affairs, player_id, language)


def count_spectators(self: Presence, duel_id: str, count: int) -> None:
    self.set_count(duel_id, count)


def spectators_of(self: Presence, duel_id: str) -> int:
    return self.total(duel_id)


def share_census(self: Relay) -> None:
    self.pass_on("report", presence.report()._asdict())


def tell_the_invited_too_late(duel_id: str) -> None:
    notices.lapse(INVITED, duel_id)


def send_due() -> None:
    mail.MAIL.send_due(settings.PUBLIC_URL)


async def sweep_duels() -> None:
    await database.chores.run(sweep.sweep)


async def enforce_sanctions() -> None:
    await database.chores.run(sanctions.end_served_suspensions)
    await database.chores.run(finish_departures)


async def review_results() -> None:
    await database.reviews.run(reviews.review_backlog)


async def send_mail() -> None:
    await database.slow_chores.run(send_due)


async def tidy_up() -> None:
    for forget in (notices.forget_old, outbox.forget_old_deliveries, SessionStore.clear_expired, sweep.prune_withdrawn):
        await database.slow_chores.run(forget)


def kept_apart(player_ids: Collection[int]) -> dict[int, set[int]]:
    """For each of these players, those whom they block or who block them."""
    return defaultdict(set, {pk: set(apart.players) for pk, apart in blocks_of(player_ids).items()})


def check_has_room(player: User) -> None:
    admission.check_may_play(player)
    admission.check_both_have_room(admission.duels_with_people(player), player, None)


def census(self: Presence) -> Census:
    return Census(*self.report())
