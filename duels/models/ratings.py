"""A player's strength, and the ledger of its changes. The tables are named `accounts_*`, as in existing backups."""

from django.db import models
from django.utils import timezone

from accounts.models import User

NEW_MU = 1500.0
NEW_SIGMA = 250.0

# The ratings that the leaderboard's job has to recount.
_HAS_MOVED = (
    models.Q(counted_mu=None) | models.Q(counted_mu__lt=models.F("mu")) | models.Q(counted_mu__gt=models.F("mu"))
)
NEEDS_COUNTING = (models.Q(provisional=False) & _HAS_MOVED) | models.Q(provisional=True, band__isnull=False)


class Rating(models.Model):
    """A player's OpenSkill rating. It is not part of `User`, so that saving a user cannot write back a stale one."""

    player = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="rating")
    mu = models.FloatField(default=NEW_MU)
    sigma = models.FloatField(default=NEW_SIGMA)
    duels = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=True)
    rated_since = models.DateTimeField(null=True)  # when they first sat at a rated table
    # The band in which the leaderboard counts this player, and their mu at the last recount.
    band = models.IntegerField(null=True, editable=False)
    counted_mu = models.FloatField(null=True, editable=False)

    class Meta:
        db_table = "accounts_rating"
        indexes = [
            models.Index(fields=["-mu", "player"], condition=models.Q(provisional=False), name="ranked"),
            models.Index(fields=["-mu", "player"], condition=models.Q(provisional=True, duels__gt=0), name="newcomers"),
            models.Index(fields=["mu"], name="by_strength"),
            models.Index(fields=["player"], condition=NEEDS_COUNTING, name="uncounted"),
        ]

    @property
    def strength(self) -> int:
        return round(self.mu)


class Band(models.Model):
    """The number of ranked players in one narrow range of strength. See `duels.ratings.leaderboard`."""

    number = models.IntegerField(primary_key=True)
    players = models.IntegerField(default=0)

    class Meta:
        db_table = "accounts_band"


class RatingChange(models.Model):
    """The ledger: a player's mu is the starting value plus the sum of their changes."""

    player = models.ForeignKey(User, models.CASCADE, related_name="rating_changes")
    opponent = models.ForeignKey(User, models.PROTECT, related_name="+")
    duel_id = models.CharField(max_length=12, db_index=True)
    # 0 is the result. Annulling the duel adds 1, undoing that adds 2, and so on.
    entry = models.PositiveSmallIntegerField(default=0)
    mu_before = models.FloatField()
    mu_after = models.FloatField()
    sigma_after = models.FloatField()
    toward_place = models.BooleanField(default=True)  # whether it counts toward ending provisional status
    is_start = models.BooleanField(default=False)  # a starting strength, from a card of an unrated duel
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "accounts_ratingchange"
        indexes = [models.Index(fields=["player", "made_at"], name="strength_at")]
        constraints = [models.UniqueConstraint(fields=["player", "duel_id", "entry"], name="rated_once")]
