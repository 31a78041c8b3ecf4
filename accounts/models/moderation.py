"""What moderators read and write. `config.moderation` has the actions and the admin."""

from typing import Self, TypeVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models.players import User

MAX_REASON_LENGTH = 300
LONGEST_TITLE = 60  # of a tournament, which the audit trail must be able to hold
_Case = TypeVar("_Case", bound=models.Model)


class CaseQuerySet(models.QuerySet[_Case]):
    def waiting(self) -> Self:
        # A flag that the release dismissed names no measure.
        return self.filter(handled_with=None) if self.model is Report else self.filter(dismissed_at=None)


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
    reason = models.CharField(_("reason"), max_length=12, choices=Reason)
    details = models.TextField(_("details"), max_length=1000, blank=True)
    made_at = models.DateTimeField(_("date"), default=timezone.now)
    handled_with = models.ForeignKey(
        "Measure", models.PROTECT, null=True, related_name="+", verbose_name=_("handled with")
    )

    objects = CaseQuerySet.as_manager()

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return f"#{self.pk} · {self.get_reason_display()}"


class Measure(models.Model):
    """The audit trail: who did what to whom, and why. Undoing is an entry of its own."""

    class Kind(models.TextChoices):
        WARN = "warn", _("Warn")
        SUSPEND = "suspend", _("Suspend")
        BAN = "ban", _("Ban")
        RENAME = "rename", _("Rename")
        CLOSE = "close", _("Close the table")
        ANNUL = "annul", _("Annul the duel")
        RETITLE = "retitle", _("Rename the tournament")
        CANCEL = "cancel", _("Cancel the tournament")
        DISMISS = "dismiss", _("Dismiss")
        UNDO = "undo", _("Undo")

    kind = models.CharField(_("action"), max_length=8, choices=Kind)
    moderator = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("moderator"))
    player = models.ForeignKey(User, models.PROTECT, null=True, related_name="measures", verbose_name=_("player"))
    duel_id = models.CharField(_("duel"), max_length=12, blank=True, db_index=True)
    tournament_id = models.PositiveBigIntegerField(_("tournament"), null=True)  # `player` is then its organiser
    reason = models.CharField(_("reason"), max_length=MAX_REASON_LENGTH)
    made_at = models.DateTimeField(_("date"), default=timezone.now)
    until = models.DateTimeField(_("until"), null=True)
    old_name = models.CharField(_("former name"), max_length=LONGEST_TITLE, blank=True)
    old_name_key = models.CharField(max_length=2 * names.MAX_LENGTH, blank=True, db_index=True)
    new_name = models.CharField(_("new name"), max_length=LONGEST_TITLE, blank=True)
    # True while there is something to undo.
    in_force = models.BooleanField(_("validity"), default=False)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="+", verbose_name=_("undoes"))

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit entries")
        indexes = [models.Index(fields=["until"], condition=models.Q(in_force=True), name="running_out")]

    def __str__(self) -> str:
        return f"#{self.pk} · {self.get_kind_display()}" + (f" #{self.undoes_id}" if self.undoes_id else "")

    @property
    def standing(self) -> str:
        if self.kind in (self.Kind.CLOSE, self.Kind.RETITLE, self.Kind.CANCEL, self.Kind.DISMISS, self.Kind.UNDO):
            return ""
        return gettext("in force") if self.in_force else gettext("no longer in force")


class Suspicion(models.Model):
    """A figure that is worth a moderator's look. Nothing follows from it by itself."""

    class Kind(models.TextChoices):
        PERFECT = "perfect", _("Near-perfect play")
        FORESIGHT = "foresight", _("As if the dice were known")
        FEEDING = "feeding", _("Wins fed within a pair")
        GIFTS = "gifts", _("Wins fed by several accounts")

    kind = models.CharField(_("reason"), max_length=12, choices=Kind)
    player = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("player"))
    partner = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", verbose_name=_("partner"))
    figure = models.FloatField()
    duels = models.PositiveSmallIntegerField()
    noted_at = models.DateTimeField(_("date"), default=timezone.now)
    dismissed_at = models.DateTimeField(_("dealt with"), null=True)  # by any measure
    handled_with = models.ForeignKey(
        Measure, models.PROTECT, null=True, related_name="+", verbose_name=_("handled with")
    )

    objects = CaseQuerySet.as_manager()

    class Meta:
        verbose_name = _("account worth a look")
        verbose_name_plural = _("accounts worth a look")
        constraints = [
            models.UniqueConstraint(fields=["player", "kind", "partner"], name="pair_noted_once"),
            models.UniqueConstraint(fields=["player", "kind"], condition=models.Q(partner=None), name="noted_once"),
        ]

    def __str__(self) -> str:
        return f"{self.player} · {self.get_kind_display()}"
