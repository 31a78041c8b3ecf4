"""Looks for duels on one device that break its rules. The audit of `duels` checks their moves and results."""

from collections.abc import Iterator

from django.db.models import Q

from config.operations import Progress
from duels.models import Duel
from lobby.local.kinds import ON_ONE_DEVICE

_FAULTS = {
    "an account has a seat": Q(host__is_visitor=False) | Q(guest__is_visitor=False),
    "its cards are not hidden": Q(blind=False),
    "a clock is running": Q(host_deadline__isnull=False) | Q(guest_deadline__isnull=False) | Q(void_at__isnull=False),
    "the second card was begun before its turn": ~Q(guest_moves="") & (Q(paired_at=None) | Q(host_done_at=None)),
}


def findings(on_progress: Progress) -> Iterator[str]:
    for fault, condition in _FAULTS.items():
        for duel_id in Duel.objects.filter(condition, kind=ON_ONE_DEVICE.name).values_list("pk", flat=True):
            yield f"duel {duel_id}: it is played on one device, but {fault}"
