"""What the site records about itself. Each table has one row, and keeps the name that it has in old backups."""

from datetime import timedelta

from django.db import models

# The heartbeat is written every second, so a longer silence means that nobody could play.
SHORTEST_OUTAGE = timedelta(seconds=5)


class Heartbeat(models.Model):
    """When a server last checked the duels' clocks. After an outage, the lost time is added back to those clocks."""

    last_alive = models.DateTimeField()

    class Meta:
        db_table = "duels_pulse"


class SiteKey(models.Model):
    """The first server's secret key. Other hosts and restored backups adopt it, so that players stay logged in."""

    key = models.TextField()

    class Meta:
        db_table = "accounts_sitekey"


class SiteAddress(models.Model):
    """The site's own address. A server that starts under another one is a copy: see `config.operations.copies`."""

    host = models.TextField(blank=True)  # with its port; empty for a site from before the address was recorded
    copied_at = models.DateTimeField(null=True)  # when a server first started under another address

    class Meta:
        db_table = "accounts_siteaddress"
