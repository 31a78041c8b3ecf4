from django.db import models

from accounts.models.players import User


class NameEnding(models.Model):
    """One ending of a player's folded name: "ana" has the rows "na" and "a". See `accounts.players.search`."""

    player = models.ForeignKey(User, models.CASCADE, related_name="name_endings")
    # Bytes sort alike in every database. Text would follow PostgreSQL's collation, which may skip `_` and `-`.
    ending = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["ending", "player"], name="name_endings")]
