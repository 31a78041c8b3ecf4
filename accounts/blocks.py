from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q

from accounts.models import Block


def kept_apart(player_ids: Collection[int]) -> dict[int, set[int]]:
    """For each of these players, those whom they block or who block them."""
    apart = defaultdict(set)
    blocks = Block.objects.filter(Q(blocker__in=player_ids) | Q(blocked__in=player_ids))
    for blocker, blocked in blocks.values_list("blocker", "blocked"):
        apart[blocker].add(blocked)
        apart[blocked].add(blocker)
    return apart
