"""The cases that wait for a moderator. Two tables keep their `accounts_` names, which older backups use."""

from typing import Self, TypeVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from accounts.models.measures import LONGEST_TITLE

LONGEST_APPEAL = 1000

_Case = TypeVar("_Case", bound=models.Model)


class CaseQuerySet(models.QuerySet[_Case]):
    def waiting(self) -> Self:
        # A suspicion dismissed in version 0.1.0 has no `handled_with`, so `dismissed_at` is checked instead.
        return self.filter(dismissed_at=None) if self.model is Suspicion else self.filter(handled_with=None)


class Report(models.Model):
    class Reason(models.TextChoices):
        CHEATING = "cheating", _("Cheating")
        FIXING = "fixing", _("Losing on purpose, or fixed results")
        NAME = "name", _("Offensive name")
        PESTERING = "pestering", _("Pestering or stalling")
        OTHER = "other", _("Something else")

    reporter = models.ForeignKey(User, models.CASCADE, related_name="reports", verbose_name=_("reporter"))
    player = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", verbose_name=_("player"))
    duel_id = models.CharField(_("duel"), max_length=12, blank=True, db_index=True)
    tournament_id = models.PositiveBigIntegerField(_("tournament"), null=True)  # `player` is then its organiser
    group_id = models.PositiveBigIntegerField(_("group"), null=True)  # `player` is None while the group exists
    # The name at the time of the report, since an admin can rename the group before a moderator looks.
    reported_name = models.CharField(_("name when reported"), max_length=LONGEST_TITLE, blank=True)
    reason = models.CharField(_("reason"), max_length=12, choices=Reason)
    details = models.TextField(_("details"), max_length=1000, blank=True)
    made_at = models.DateTimeField(_("date"), default=timezone.now)
    handled_with = models.ForeignKey(
        Measure, models.PROTECT, null=True, related_name="+", verbose_name=_("handled with")
    )

    objects = CaseQuerySet.as_manager()

    class Meta:
        db_table = "accounts_report"
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return f"#{self.pk} · {self.get_reason_display()}"


class Suspicion(models.Model):
    """A statistic that suggests cheating. Nothing happens to the player unless a moderator acts."""

    class Kind(models.TextChoices):
        COPYING = "copying", _("As if copied from a solver")
        LOW_START = "low_start", _("Far above a low starting strength")
        FORESIGHT = "foresight", _("As if the dice were known")
        FEEDING = "feeding", _("Wins fed within a pair")
        GIFTS = "gifts", _("Wins fed by several accounts")
        PERFECT = "perfect", _("Near-perfect play")  # No check records it any more, but sites have stored such cases.

    kind = models.CharField(_("reason"), max_length=12, choices=Kind)
    player = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("player"))
    partner = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", verbose_name=_("partner"))
    figure = models.FloatField()
    duels = models.PositiveSmallIntegerField()
    duel_ids = models.JSONField(default=list)  # the duels whose cards show the sign, if its picture needs them
    noted_at = models.DateTimeField(_("date"), default=timezone.now)
    dismissed_at = models.DateTimeField(_("dealt with"), null=True)  # set by any measure, not only Dismiss
    handled_with = models.ForeignKey(
        Measure, models.PROTECT, null=True, related_name="+", verbose_name=_("handled with")
    )

    objects = CaseQuerySet.as_manager()

    class Meta:
        db_table = "accounts_suspicion"
        verbose_name = _("account worth a look")
        verbose_name_plural = _("accounts worth a look")
        constraints = [
            models.UniqueConstraint(fields=["player", "kind", "partner"], name="pair_noted_once"),
            models.UniqueConstraint(fields=["player", "kind"], condition=models.Q(partner=None), name="noted_once"),
        ]

    def __str__(self) -> str:
        return f"{self.player} · {self.get_kind_display()}"


class Appeal(models.Model):
    """A player's one request to have a suspension or a ban undone."""

    measure = models.OneToOneField(Measure, models.PROTECT, related_name="appeal", verbose_name=_("measure"))
    player = models.ForeignKey(User, models.CASCADE, related_name="appeals", verbose_name=_("player"))
    text = models.TextField(_("appeal"), max_length=LONGEST_APPEAL)
    made_at = models.DateTimeField(_("date"), default=timezone.now)
    # The undo of the measure, or the answer that leaves it as it is.
    handled_with = models.ForeignKey(
        Measure, models.PROTECT, null=True, related_name="+", verbose_name=_("handled with")
    )

    objects = CaseQuerySet.as_manager()

    class Meta:
        verbose_name = _("appeal")
        verbose_name_plural = _("appeals")

    def __str__(self) -> str:
        return f"#{self.pk} · {self.player}"


class Refund(models.Model):
    """The rated wins of a banned cheat over one victim. See `lobby.moderation.cheating.refunds`."""

    ban = models.ForeignKey(Measure, models.PROTECT, related_name="refunds")
    victim = models.ForeignKey(User, models.CASCADE, related_name="+")
    duel_ids = models.JSONField()
    is_due = models.BooleanField(default=True)  # The duels still have to be annulled, or restored after an undo.

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(is_due=True), name="due_refunds")]
