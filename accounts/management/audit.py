"""Looks for rows that a block or a deletion should have removed, and for names that a search would miss."""

from collections.abc import Iterator

from django.db.models import Exists, F, OuterRef, Q

from accounts.models import Block, Device, Follow, User
from accounts.players.search import endings_of
from config.db.paging import in_batches
from config.operations import Progress


def findings(on_progress: Progress) -> Iterator[str]:
    one, other = OuterRef("follower"), OuterRef("followed")
    is_blocked = Exists(Block.objects.filter(Q(blocker=one, blocked=other) | Q(blocker=other, blocked=one)))
    is_deleted = Q(follower__deleted_at__isnull=False) | Q(followed__deleted_at__isnull=False)
    for follow in Follow.objects.filter(is_blocked | is_deleted):
        yield f"player {follow.follower_id}: follows player {follow.followed_id} in spite of a block or a deletion"
    for device in Device.objects.filter(player__deleted_at__isnull=False):
        yield f"player {device.player_id}: is deleted, but still has a device for pushes"
    programs = User.objects.exclude(owner=None)
    for program in programs.filter(deleted_at=None).exclude(is_active=F("owner__is_active")):
        yield f"player {program.pk}: is a program, and is shut out while its owner is not, or the other way round"
    for program in programs.filter(Q(deleted_at=None) ^ Q(access__isnull=False)):
        yield f"player {program.pk}: is a program that has no token, or that has one though it is deleted"
    for player in in_batches(User.objects.prefetch_related("name_endings")):
        if sorted(bytes(row.ending) for row in player.name_endings.all()) != sorted(endings_of(player)):
            yield f"player {player.pk}: the endings that are stored for searches differ from those of their name"
