from django.db import models


class SiteAddress(models.Model):
    """One row, with the site's own address. A server that starts under another one is a copy: see `accounts.copies`."""

    host = models.TextField(blank=True)  # with its port; empty for a site from before the address was recorded
    copied_at = models.DateTimeField(null=True)  # when a server first started under another address

    def __str__(self) -> str:
        return self.host
