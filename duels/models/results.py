"""The results of duels that are over, and each player's totals."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from duels.models.duel import Duel


class Outcome(models.TextChoices):
    WIN = "win", _("Won")
    DRAW = "draw", _("Drawn")
    LOSS = "loss", _("Lost")
    VOID = "void", _("Void")


class Result(models.Model):
    """One player's side of a duel that is over: what histories and statistics sort and add up."""

    duel = models.ForeignKey(Duel, models.CASCADE, related_name="results", db_index=False)
    player = models.ForeignKey(User, models.PROTECT, related_name="results", db_index=False)
    opponent = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    ended_at = models.DateTimeField()
    outcome = models.CharField(max_length=4, choices=Outcome)
    counts = models.BooleanField()  # false if the duel is void, annulled, or of a kind that is not counted
    total = models.PositiveSmallIntegerField()
    opponent_total = models.PositiveSmallIntegerField(null=True)
    bonus = models.BooleanField()
    yatzy = models.BooleanField()
    # Both null unless the duel was rated.
    strength_before = models.IntegerField(null=True)
    strength_after = models.IntegerField(null=True)
    # The points lost by decisions, and the luck. Both are null until the card has been reviewed.
    lost = models.FloatField(null=True)
    luck = models.FloatField(null=True)
    # The luck of the rolls that perfect play would not have made: its sum, and the sum of its squares.
    # The checks for cheating read them. They cover every such roll, and not only the review's good gambles.
    gamble_luck = models.FloatField(default=0)
    gamble_squares = models.FloatField(default=0)
    # The decisions whose two best moves were close, and those of them in which the player made the best. The checks for
    # cheating read them. They are 0 for a card that was reviewed before version 0.3.0.
    close_calls = models.PositiveSmallIntegerField(default=0)
    close_calls_found = models.PositiveSmallIntegerField(default=0)
    review_put_off_until = models.DateTimeField(null=True)  # set when a process claims it, or the duel is damaged

    class Meta:
        indexes = [
            models.Index(fields=["player", "-ended_at"], name="history"),
            models.Index(fields=["player", "opponent", "-ended_at"], name="head_to_head"),
            models.Index(fields=["player", "-total", "ended_at"], condition=models.Q(counts=True), name="best_cards"),
            models.Index(fields=["id"], condition=models.Q(lost=None), name="unreviewed"),
        ]
        constraints = [models.UniqueConstraint(fields=["duel", "player"], name="one_result")]

    @property
    def annulled(self) -> bool:
        return not self.counts and self.outcome != Outcome.VOID and self.duel.annulled

    @property
    def change(self) -> int | None:
        if self.strength_before is None or self.strength_after is None:
            return None
        return self.strength_after - self.strength_before


class Tally(models.Model):
    """The sums of a player's results that count, kept so that a profile need not read them all."""

    player = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    points = models.PositiveBigIntegerField(default=0)
    best = models.PositiveSmallIntegerField(default=0)
    bonuses = models.PositiveIntegerField(default=0)
    yatzys = models.PositiveIntegerField(default=0)

    @property
    def duels(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def average(self) -> float | None:
        return self._per_duel(self.points)

    @property
    def bonus_rate(self) -> float | None:
        return self._per_duel(self.bonuses)

    @property
    def yatzy_rate(self) -> float | None:
        return self._per_duel(self.yatzys)

    def _per_duel(self, amount: int) -> float | None:
        return round(amount / self.duels, 3) if self.duels else None


class StoredStory(models.Model):
    """What `duels.solver.winning` made of a finished duel. It can always be worked out again from the moves."""

    duel = models.OneToOneField(Duel, models.CASCADE, primary_key=True, related_name="+")
    chances = models.JSONField()  # the host's chance to win after each round that both played
    gambles = models.JSONField()  # for each seat, a list of [move's number, chance with it, chance with the best move]
