"""What keeps a player from a free seat. It works on plain values, so that lists and the seat itself ask alike."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from accounts.players.badges import Badge
from accounts.players.blocks import Apart
from duels.kinds import kind_of
from duels.models import Duel
from duels.models.terms import Terms

MAX_UNFINISHED_CARDS = 10


class OpenTable(NamedTuple):
    id: str
    host_id: int
    host: Badge
    terms: Terms
    barred: tuple[int, ...]
    invited: bool
    closed_to: tuple[int, ...] = ()
    at_limit_with: tuple[int, ...] = ()  # see `selectors.with_pair_limits`

    @classmethod
    def of(cls, duel: Duel) -> Self:
        assert duel.host
        host, barred, closed_to = Badge.of(duel.host), tuple(duel.barred), tuple(duel.closed_to)
        return cls(duel.pk, duel.host.pk, host, duel.terms, barred, duel.invited, closed_to)


class Seeker(NamedTuple):
    """Somebody who looks for a seat. Nothing is known of a visitor."""

    id: int | None = None
    strength: int | None = None
    apart: Apart = Apart()
    has_room: bool = True


def obstacle(table: OpenTable, seeker: Seeker) -> str:
    """Empty if there is none."""
    if table.host_id == seeker.id:
        return "own"
    if table.host_id in seeker.apart.players and table.id not in seeker.apart.spared_tables:
        return "blocked"
    if seeker.id in table.closed_to:
        return "closed"
    if seeker.id in table.barred:
        return "barred"
    if seeker.strength is not None and not table.terms.admits(seeker.strength):
        return "too_strong"
    return "" if seeker.has_room else "too_many_cards"


def leaves_room(live_duels: Iterable[Duel], player_id: int) -> bool:
    """Whether the player may take on another card. Only listed kinds of duel count."""
    seats = (duel.seat_of(player_id) for duel in live_duels if kind_of(duel).is_listed)
    return sum(1 for seat in seats if seat and not seat.done_at) < MAX_UNFINISHED_CARDS
