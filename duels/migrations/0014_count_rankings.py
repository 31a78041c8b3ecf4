"""Fills the rankings by wins and by accuracy from the results so far."""

from collections import Counter, defaultdict
from datetime import UTC
from statistics import fmean
from typing import Any

from django.db import migrations
from django.db.models import Count, F, Q
from django.utils import timezone

WINS_PER_OPPONENT, FEWEST_CARDS, LATEST_CARDS = 4, 10, 20


def count_rankings(apps: Any, schema_editor: Any) -> None:
    Result, MonthWins, Accuracy = (apps.get_model("duels", name) for name in ("Result", "MonthWins", "Accuracy"))
    MonthWins.objects.all().delete()  # There are rows only if this migration was undone before.
    Accuracy.objects.all().delete()
    rated = Result.objects.filter(counts=True, strength_after__isnull=False)

    start = timezone.now().astimezone(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    pairs = rated.filter(outcome="win", ended_at__gte=start).values_list("player", "opponent").annotate(Count("pk"))
    wins: Counter[int] = Counter()
    for player_id, _opponent_id, count in pairs.iterator():
        wins[player_id] += min(count, WINS_PER_OPPONENT)
    MonthWins.objects.bulk_create((MonthWins(player_id=pk, month=start.date(), wins=wins[pk]) for pk in wins), 500)

    as_host = Q(duel__host=F("player"), duel__host_moves__endswith="close")
    as_guest = Q(duel__guest=F("player"), duel__guest_moves__endswith="close")
    whole = rated.filter(lost__isnull=False).exclude(as_host | as_guest)
    losses: dict[int, list[float]] = defaultdict(list)
    for player_id, lost in whole.order_by("-ended_at").values_list("player", "lost").iterator():
        if len(losses[player_id]) < LATEST_CARDS:
            losses[player_id].append(lost)
    rows = (
        Accuracy(player_id=pk, cards=len(own), lost=round(fmean(own), 1) if len(own) >= FEWEST_CARDS else None)
        for pk, own in losses.items()
    )
    Accuracy.objects.bulk_create(rows, 500)


class Migration(migrations.Migration):
    dependencies = [("duels", "0013_rankings")]

    operations = [migrations.RunPython(count_rankings, migrations.RunPython.noop)]
