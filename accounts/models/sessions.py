from django.db import models


class SessionToTidy(models.Model):
    """A session that may hold somebody's name for a while. See `accounts.sessions.tidying`."""

    session_key = models.CharField(max_length=40, primary_key=True)  # No foreign key, so a logout never waits for it.
