from django.db import models
from django.urls import reverse

from accounts.models import User
from duels.models import Duel, Seat
from duels.rules.card import ROUNDS


def no_losses() -> list[int]:
    return [0] * ROUNDS


class Day(models.Model):
    """A date that somebody has played, with its dice. Lock this row before changing the date's ranking."""

    date = models.DateField(primary_key=True)
    seed = models.CharField(max_length=64, editable=False)
    par_moves = models.TextField(editable=False)  # Bot Ada's card on this seed, whose total is the par
    # The number of ranked cards with all 13 boxes played, and the sums of their `lost_by_round`.
    full_cards = models.PositiveIntegerField(default=0)
    lost_by_round = models.JSONField(default=no_losses)

    def __str__(self) -> str:
        return self.date.isoformat()

    @property
    def par_seat(self) -> Seat:
        return Duel(seed=self.seed, guest_moves=self.par_moves).seats[1]


class State(models.TextChoices):
    RUNNING = "running"
    FULL = "full"  # all 13 boxes were played
    CLOSED = "closed"  # given up, or out of time
    VOID = "void"


FINISHED = (State.FULL, State.CLOSED)


class Entry(models.Model):
    """A player's one card on a date."""

    day = models.ForeignKey(Day, models.PROTECT, related_name="entries", db_index=False)
    player = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    duel = models.OneToOneField(Duel, models.CASCADE, related_name="+")
    state = models.CharField(max_length=8, choices=State, default=State.RUNNING)
    # Whether the fields below need updating. Other modules set this flag, and only `ranking` writes those fields.
    is_stale = models.BooleanField(default=False)
    is_ranked = models.BooleanField(default=False)
    total = models.PositiveSmallIntegerField(default=0)
    # The points lost against perfect play, in hundredths, so that cards which show the same figure tie.
    lost = models.PositiveIntegerField(default=0)
    lost_by_round = models.JSONField(default=list)  # up to the round in which the card ended

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["player", "day"], name="one_daily_card")]
        indexes = [
            models.Index(
                fields=["day", "-total", "lost", "id"], condition=models.Q(is_ranked=True), name="daily_ranking"
            ),
            models.Index(fields=["day"], condition=models.Q(state="running"), name="daily_running"),
            models.Index(fields=["day"], condition=models.Q(is_stale=True), name="daily_stale"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("duel", args=[self.duel_id])

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def points_lost(self) -> float:
        return self.lost / 100


class Bin(models.Model):
    """One bin of a date's histogram: the number of ranked cards with this total.

    A date has a few hundred bins at most, so places are quick to work out however many people play.
    """

    day = models.ForeignKey(Day, models.CASCADE, related_name="bins", db_index=False)
    total = models.PositiveSmallIntegerField()
    cards = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "total"], name="one_daily_bin")]
