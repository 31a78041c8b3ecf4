"""Looks for rows that a block or a deletion should have removed."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q

from accounts.models import Block, Device, Follow
from config.operations import Progress


def findings(on_progress: Progress) -> Iterator[str]:
    one, other = OuterRef("follower"), OuterRef("followed")
    is_blocked = Exists(Block.objects.filter(Q(blocker=one, blocked=other) | Q(blocker=other, blocked=one)))
    is_deleted = Q(follower__deleted_at__isnull=False) | Q(followed__deleted_at__isnull=False)
    for follow in Follow.objects.filter(is_blocked | is_deleted):
        yield f"player {follow.follower_id}: follows player {follow.followed_id} in spite of a block or a deletion"
    for device in Device.objects.filter(player__deleted_at__isnull=False):
        yield f"player {device.player_id}: is deleted, but still has a device for pushes"
