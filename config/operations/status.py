"""The site in a few numbers, for `manage.py status` and the metrics."""

from datetime import timedelta

from django.utils import timezone

from config.discovery import app_modules
from config.models import SHORTEST_OUTAGE, Heartbeat

Counts = dict[str, dict[str, int]]
SWEEP_IS_LATE = timedelta(seconds=10)


def is_served() -> bool:
    """Whether some server has lately written to the database. A heartbeat from the future says nothing about now."""
    now = timezone.now()
    return Heartbeat.objects.filter(last_alive__range=(now - SWEEP_IS_LATE, now + SHORTEST_OUTAGE)).exists()


def counts() -> Counts:
    """Every app's counts by subject. Several apps add to "backlog", which comes last."""
    merged: Counts = {}
    for module in app_modules("management.status"):
        for subject, figures in module.counts().items():
            merged.setdefault(subject, {}).update(figures)
    merged["backlog"] = merged.pop("backlog")
    return merged
