from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from accounts.models import Block, User


class BlockList(NamedTuple):
    """What blocks mean for one player."""

    players: frozenset[int] = frozenset()  # those whom they block or who block them
    spared_tables: frozenset[str] = frozenset()  # those players' tables at which this one may still sit


def blocks_of(player_ids: Collection[int]) -> dict[int, BlockList]:
    rows = Block.objects.filter(Q(blocker__in=player_ids) | Q(blocked__in=player_ids))
    blocks = {
        (blocker, blocked): spared
        for blocker, blocked, spared in rows.values_list("blocker", "blocked", "spared_tables")
    }
    players, tables = defaultdict(set), defaultdict(set)
    for (blocker, blocked), spared in blocks.items():
        players[blocker].add(blocked)
        players[blocked].add(blocker)
        if (blocked, blocker) not in blocks:
            tables[blocked].update(spared)
    return defaultdict(BlockList, {pk: BlockList(frozenset(players[pk]), frozenset(tables[pk])) for pk in players})


def are_blocked(one: User, other: User) -> bool:
    """Whether either blocks the other. A block on an owner, or by one, covers their programs too."""
    ones, others = ({each.pk, each.owner_id or each.pk} for each in (one, other))
    return Block.objects.filter(
        Q(blocker__in=ones, blocked__in=others) | Q(blocker__in=others, blocked__in=ones)
    ).exists()
