from django.db import models


class SiteKey(models.Model):
    """One row: the first server's secret key, which other hosts and restored backups adopt, so that logins hold."""

    key = models.TextField()

    def __str__(self) -> str:
        return "the site's key"
