from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from duels.models import Duel
from duels.selectors.duels import played_by
from duels.services.changes import announce_tables
from duels.services.events import DuelChanged

LIKELY_STILL_OPEN = timedelta(days=1)


def show_new_name(player_id: int) -> None:
    """Update open pages after a rename or a deletion. A higher version makes each room reload its duel.

    Call it outside the transaction that changes the name. Otherwise it could deadlock with a duel that is ending,
    which locks its own row and then the player's.
    """
    duels = Duel.objects.filter(played_by([player_id])).exclude(ended_at__lt=timezone.now() - LIKELY_STILL_OPEN)
    concerned = {player_id}
    for duel in duels:
        with transaction.atomic(durable=True):
            Duel.objects.filter(pk=duel.pk).update(version=F("version") + 1)
            duel.refresh_from_db(fields=["version"])
            DuelChanged(duel.version).publish_on_commit(duel.pk)
        concerned.update(duel.player_ids)
    announce_tables(*concerned)
