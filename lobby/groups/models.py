"""Groups, who belongs to them, and their scores. Only `services.counting` writes the last three models."""

from datetime import date, datetime
from typing import Self
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.models.measures import LONGEST_TITLE
from duels.models import Duel
from lobby.groups import months
from lobby.tournaments.models import Tournament

MOST_FOUNDED = 5
MOST_JOINED = 20
MOST_MEMBERS = 128
DUELS_PER_PAIR = 4  # in one month's table
MARGIN_CAP = 100  # for one duel


def new_code() -> str:
    return get_random_string(20, "abcdefghijkmnpqrstuvwxyz23456789")


class Group(models.Model):
    name = models.CharField(_("name"), max_length=LONGEST_TITLE)
    founder = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("founder"))
    code = models.CharField(max_length=20, unique=True, default=new_code, editable=False)  # the secret in its link
    time_zone = models.CharField(_("time zone"), max_length=64)
    time_zone_since = models.DateTimeField(default=timezone.now)  # Duels that ended earlier keep their month.
    # The first month whose champion the members have not been told, and when that month ends.
    unannounced_month = models.DateField()
    announce_at = models.DateTimeField(db_index=True)
    founded_at = models.DateTimeField(_("founded"), default=timezone.now)
    is_closed = models.BooleanField(_("closed by a moderator"), default=False)

    class Meta:
        verbose_name = _("group")
        verbose_name_plural = _("groups")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("group", args=[self.pk])

    @property
    def invitation_path(self) -> str:
        return reverse("join_group", args=[self.code])

    @property
    def current_month(self) -> date:
        return self.month_at(timezone.now())

    def month_at(self, moment: datetime) -> date:
        return months.containing(moment, ZoneInfo(self.time_zone))

    def announce_after(self, month: date) -> None:
        """Makes this the next month whose champion is announced. The caller saves the group."""
        self.unannounced_month, self.announce_at = month, months.end_of(month, ZoneInfo(self.time_zone))


class MembershipQuerySet(models.QuerySet["Membership"]):
    def current(self) -> Self:
        return self.filter(left_at=None)

    def at(self, moment: datetime) -> Self:
        return self.filter(models.Q(left_at=None) | models.Q(left_at__gt=moment), joined_at__lte=moment)


class Membership(models.Model):
    """One stay in a group. It is kept when it ends, because a duel that began during it still counts."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships")
    player = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_admin = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True)
    is_barred = models.BooleanField(default=False)  # An admin removed them, and the link has not been replaced since.

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "player"], condition=models.Q(left_at=None), name="member_once")
        ]


class GroupTournament(models.Model):
    """Ties a tournament to the group whose members may join it."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="+")
    group = models.ForeignKey(Group, models.CASCADE, related_name="tournaments")


class GroupResult(models.Model):
    """One player's side of a duel that counts for a group. No page reads these: they read the two sums below."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="results", db_index=False)
    duel = models.ForeignKey(Duel, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(User, models.PROTECT, related_name="+")
    opponent = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    ended_at = models.DateTimeField()
    month = models.DateField()  # its first day
    margin = models.SmallIntegerField()  # the player's total minus the opponent's, with no cap
    annulled = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["duel", "group", "player"], name="one_group_result")]
        indexes = [
            models.Index(fields=["group", "month", "player"], name="group_results_by_month"),
            models.Index(fields=["group", "player", "opponent"], name="group_results_by_pair"),
        ]


class Record(models.Model):
    """A player's wins, draws and losses over some of a group's duels."""

    player = models.ForeignKey(User, models.PROTECT, related_name="+")
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def duels(self) -> int:
        return self.wins + self.draws + self.losses


class MonthScore(Record):
    """A player's line in a month's table. It exists only if they have a duel that counts in that month."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="scores", db_index=False)
    month = models.DateField()
    margin = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "month", "player"], name="one_month_score")]

    @property
    def half_points(self) -> int:
        return 2 * self.wins + self.draws


class Rivalry(Record):
    """A cell of the grid: all of a player's duels in the group against one opponent."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="rivalries", db_index=False)
    opponent = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        verbose_name_plural = "rivalries"
        constraints = [models.UniqueConstraint(fields=["group", "player", "opponent"], name="one_rivalry")]
