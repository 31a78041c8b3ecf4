"""The site in a few numbers, for `manage.py status` and the metrics."""

from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

from config.discovery import app_modules
from config.models import SHORTEST_OUTAGE, Heartbeat

Counts = dict[str, dict[str, int]]
MAX_HEARTBEAT_AGE = timedelta(seconds=10)


def is_served() -> bool:
    """Whether a server has written the heartbeat lately. A heartbeat that lies far in the future does not count."""
    now = timezone.now()
    return Heartbeat.objects.filter(last_alive__range=(now - MAX_HEARTBEAT_AGE, now + SHORTEST_OUTAGE)).exists()


def last_heartbeat() -> datetime | None:
    if Heartbeat._meta.db_table not in connection.introspection.table_names():  # The table may not be migrated yet.
        return None
    return Heartbeat.objects.values_list("last_alive", flat=True).first()


def counts() -> Counts:
    """Every app's counts by subject. Several apps add to "backlog", which comes last."""
    merged: Counts = {}
    for module in app_modules("management.status"):
        for subject, figures in module.counts().items():
            merged.setdefault(subject, {}).update(figures)
    merged["backlog"] = merged.pop("backlog")
    return merged
