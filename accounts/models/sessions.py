from django.db import models


class SessionToTidy(models.Model):
    """A session that may hold a player's name until a login completes. See `accounts.sessions.tidying`."""

    session_key = models.CharField(max_length=40, primary_key=True)  # A foreign key could make a logout wait.
