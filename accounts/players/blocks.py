from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from accounts.models import Block, User


class BlockList(NamedTuple):
    """What blocks mean for one player."""

    players: frozenset[int] = frozenset()  # those whom they block or who block them
    spared_tables: frozenset[str] = frozenset()  # those players' tables at which this one may still sit
    owners: frozenset[int] = frozenset()  # the owners of the programs that they block

    def covers_programs_of(self, owner_id: int | None) -> bool:
        """A block on one program covers all of its owner's. Otherwise the owner could just make another."""
        return owner_id in self.players or owner_id in self.owners


def blocks_of(player_ids: Collection[int]) -> dict[int, BlockList]:
    found = Block.objects.filter(Q(blocker__in=player_ids) | Q(blocked__in=player_ids))
    rows = found.values_list("blocker", "blocked", "blocked__owner", "spared_tables")
    pairs = {(blocker, blocked) for blocker, blocked, *_ in rows}
    players, tables, owners = defaultdict(set), defaultdict(set), defaultdict(set)
    for blocker, blocked, owner, spared in rows:
        players[blocker].add(blocked)
        players[blocked].add(blocker)
        if (blocked, blocker) not in pairs:
            tables[blocked].update(spared)
        if owner:
            owners[blocker].add(owner)
    lists = {pk: BlockList(frozenset(players[pk]), frozenset(tables[pk]), frozenset(owners[pk])) for pk in players}
    return defaultdict(BlockList, lists)


def are_blocked(one: User, other: User) -> bool:
    """Whether a block keeps these two apart. A program has the blocks of its owner."""
    ones_id, others_id = one.owner_id or one.pk, other.owner_id or other.pk
    blocks = blocks_of([ones_id, others_id])
    return (
        others_id in blocks[ones_id].players
        or blocks[ones_id].covers_programs_of(other.owner_id)
        or blocks[others_id].covers_programs_of(one.owner_id)
    )
