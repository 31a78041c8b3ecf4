from django.db import models


class SiteAddress(models.Model):
    """One row: the address at which the players know this site. `accounts.copies` tells a copy from it."""

    host = models.TextField(blank=True)  # with its port; empty for a site from before the address was recorded
    copied_at = models.DateTimeField(null=True)  # when a server first started under another address

    def __str__(self) -> str:
        return self.host
