"""Why a player cannot take a free seat. The lobby's lists and `checks` share these rules, which make no queries."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from accounts.players.badges import Badge
from accounts.players.blocks import BlockList
from duels.kinds import kind_of
from duels.models import Duel
from duels.models.terms import Terms

MAX_UNFINISHED_CARDS = 10


class OpenTable(NamedTuple):
    """A waiting `Duel` as hashable values, so that the HTML rendered from it can be cached."""

    id: str
    host_id: int
    host: Badge
    terms: Terms
    barred: tuple[int, ...]
    invited: bool
    closed_to: tuple[int, ...]
    at_limit_with: tuple[int, ...] = ()  # see `selectors.annotate_pair_limits`

    @classmethod
    def of(cls, duel: Duel) -> Self:
        assert duel.host
        host, barred, closed_to = Badge.of(duel.host), tuple(duel.barred), tuple(duel.closed_to)
        return cls(duel.pk, duel.host.pk, host, duel.terms, barred, duel.invited, closed_to)


class Candidate(NamedTuple):
    """What decides whether a player may sit down. The defaults stand for somebody who is not logged in."""

    id: int | None = None
    strength: int | None = None
    blocks: BlockList = BlockList()
    has_room: bool = True  # for another unfinished card


def why_cannot_sit(table: OpenTable, candidate: Candidate) -> str:
    """The obstacle as a code, such as "too_strong", or an empty string if the candidate may sit down."""
    if table.host_id == candidate.id:
        return "own"
    if table.host_id in candidate.blocks.players and table.id not in candidate.blocks.spared_tables:
        return "blocked"
    if candidate.id in table.closed_to:
        return "closed"
    if candidate.id in table.barred:
        return "barred"
    if candidate.strength is not None and not table.terms.admits(candidate.strength):
        return "too_strong"
    return "" if candidate.has_room else "too_many_cards"


def has_room_for_a_card(live_duels: Iterable[Duel], player_id: int) -> bool:
    """Whether the player is below the limit on unfinished cards. Only the duels that the lobby lists count."""
    seats = (duel.seat_of(player_id) for duel in live_duels if kind_of(duel).is_listed)
    return sum(1 for seat in seats if seat and not seat.done_at) < MAX_UNFINISHED_CARDS
