import secrets
from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from duels.rules.card import Rules
from duels.rules.dice import new_seed
from duels.seats import Seat, Side
from duels.terms import Clock, Terms

VOID_AFTER = timedelta(days=7)
_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"


def new_duel_id() -> str:
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(10))


def new_seed_hex() -> str:
    return new_seed().hex()


class Status(models.TextChoices):
    WAITING = "waiting", _("waiting for an opponent")
    PLAYING = "playing", _("in play")
    FINISHED = "finished", _("finished")
    VOID = "void", _("void")
    GONE = "gone", _("withdrawn")


LIVE = (Status.WAITING, Status.PLAYING)


class Duel(models.Model):
    """A table with its two seats. Only `duels.services.changes` updates it."""

    id = models.CharField(primary_key=True, max_length=12, default=new_duel_id, editable=False)
    version = models.PositiveIntegerField(default=0)
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.WAITING)
    seed = models.CharField(max_length=64, default=new_seed_hex, editable=False)
    # Sent with the form that opens the table, so that sending it twice opens one.
    request_key = models.CharField(max_length=96, unique=True, null=True, editable=False)  # noqa: DJ001

    max_strength = models.IntegerField(null=True, blank=True)
    rated = models.BooleanField(_("rated"), default=True)
    clock = models.PositiveIntegerField(_("clock"), choices=Clock, default=Clock.NORMAL)
    bonus_from = models.PositiveSmallIntegerField(default=Rules().bonus_from)
    jokers = models.PositiveSmallIntegerField(default=Rules().jokers)

    host = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False, verbose_name=_("host"))
    host_moves = models.TextField(default="")
    host_deadline = models.DateTimeField(null=True)
    host_done_at = models.DateTimeField(null=True)
    guest = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False, verbose_name=_("guest")
    )
    guest_moves = models.TextField(default="")
    guest_deadline = models.DateTimeField(null=True)
    guest_done_at = models.DateTimeField(null=True)

    barred = models.JSONField(default=list)  # the ids of those who left, and cannot come back
    invited = models.BooleanField(default=False)  # whether an invitation is pending
    void_at = models.DateTimeField(null=True)  # while a seat is free
    wait_left = models.DurationField(default=VOID_AFTER)  # while both are taken
    opened_at = models.DateTimeField(_("opened"), default=timezone.now)
    paired_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(_("ended"), null=True)
    annulled = models.BooleanField(_("annulled"), default=False)
    called_off = models.BooleanField(default=False)  # by a moderator

    class Meta:
        verbose_name = _("duel")
        verbose_name_plural = _("duels")
        indexes = [
            models.Index(fields=["status", "-opened_at"], name="duel_by_status"),
            models.Index(fields=["host", "status"], name="duel_by_host"),
            models.Index(fields=["guest", "status"], name="duel_by_guest"),
            models.Index(fields=["-opened_at"], name="duel_by_opening"),
            models.Index(fields=["-opened_at"], condition=models.Q(annulled=True), name="annulled_duels"),
            models.Index(fields=["-opened_at"], condition=models.Q(rated=False), name="casual_duels"),
        ]
        constraints = [
            models.CheckConstraint(condition=~models.Q(host=models.F("guest")), name="two_different_players")
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("duel", args=[self.id])

    @property
    def terms(self) -> Terms:
        return Terms(self.max_strength, self.rated, self.clock, self.bonus_from, self.jokers)

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def seats(self) -> tuple[Seat, Seat]:
        return Seat(self, Side.HOST), Seat(self, Side.GUEST)

    @property
    def player_ids(self) -> list[int]:
        return [player_id for player_id in (self.host_id, self.guest_id) if player_id]

    def seat_of(self, player_id: int | None) -> Seat | None:
        if player_id is None:
            return None
        if player_id == self.host_id:
            return Seat(self, Side.HOST)
        return Seat(self, Side.GUEST) if player_id == self.guest_id else None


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
    counts = models.BooleanField()  # false if the duel is void or annulled
    total = models.PositiveSmallIntegerField()
    opponent_total = models.PositiveSmallIntegerField(null=True)
    bonus = models.BooleanField()
    yatzy = models.BooleanField()
    # Both null unless the duel was rated.
    strength_before = models.IntegerField(null=True)
    strength_after = models.IntegerField(null=True)
    # From the review, a moment after the result.
    lost = models.FloatField(null=True)
    luck = models.FloatField(null=True)
    # The luck of the rolls that perfect play would not have made: its sum, and the sum of its squares.
    gamble_luck = models.FloatField(default=0)
    gamble_squares = models.FloatField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["player", "-ended_at"], name="history"),
            models.Index(fields=["player", "opponent", "-ended_at"], name="head_to_head"),
            models.Index(fields=["id"], condition=models.Q(lost=None), name="unreviewed"),
        ]
        constraints = [models.UniqueConstraint(fields=["duel", "player"], name="one_result")]

    def __str__(self) -> str:
        return f"{self.duel_id}: {self.outcome}"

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

    def __str__(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses}"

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


class Pulse(models.Model):
    """One row: when a server last ran its sweep. A gap is an outage, whose time is given back."""

    last_alive = models.DateTimeField()

    def __str__(self) -> str:
        return self.last_alive.isoformat()
