from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from accounts.live.hub import hub
from duels.models import Duel, Result
from duels.selectors import live_duels_of
from duels.services.changes import announce_tables

LIKELY_STILL_OPEN = timedelta(days=1)


def show_new_name(player_id: int) -> None:
    """After a rename or a deletion. A new version makes every room read its duel again, and so the names."""
    results = Result.objects.filter(player=player_id, ended_at__gt=timezone.now() - LIKELY_STILL_OPEN)
    ids = [*live_duels_of([player_id]).values_list("pk", flat=True), *results.values_list("duel", flat=True)]
    duels = Duel.objects.filter(pk__in=ids)
    duels.update(version=F("version") + 1)
    for duel_id, version, *player_ids in duels.values_list("pk", "version", "host", "guest"):
        hub.publish_on_commit("duel", duel_id, {"version": version})
        announce_tables(*filter(None, player_ids))
    announce_tables(player_id)
