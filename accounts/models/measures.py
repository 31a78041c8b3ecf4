"""What moderators have done. It is in this app because logging in reads it; `lobby.moderation` writes it."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models.players import User

MAX_REASON_LENGTH = 300
LONGEST_TITLE = 60  # of a tournament or a group, which the audit trail must be able to hold


class Measure(models.Model):
    """One entry in the audit trail: which moderator did what to whom, and why. An undo is an entry of its own."""

    class Kind(models.TextChoices):
        WARN = "warn", _("Warn")
        SUSPEND = "suspend", _("Suspend")
        BAN = "ban", _("Ban")
        RENAME = "rename", _("Rename")
        CLOSE = "close", _("Close the table")
        ANNUL = "annul", _("Annul the duel")
        RETITLE = "retitle", _("Rename the tournament")
        CANCEL = "cancel", _("Cancel the tournament")
        RELABEL = "relabel", _("Rename the group")
        DISBAND = "disband", _("Close the group")
        DISMISS = "dismiss", _("Dismiss")
        ANSWER = "answer", _("Answer without undoing")
        UNDO = "undo", _("Undo")

    kind = models.CharField(_("action"), max_length=8, choices=Kind)
    moderator = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("moderator"))
    player = models.ForeignKey(User, models.PROTECT, null=True, related_name="measures", verbose_name=_("player"))
    duel_id = models.CharField(_("duel"), max_length=12, blank=True, db_index=True)
    tournament_id = models.PositiveBigIntegerField(_("tournament"), null=True)  # `player` is then its organiser
    group_id = models.PositiveBigIntegerField(_("group"), null=True)  # `player` is then None
    reason = models.CharField(_("reason"), max_length=MAX_REASON_LENGTH)
    made_at = models.DateTimeField(_("date"), default=timezone.now)
    until = models.DateTimeField(_("until"), null=True)
    old_name = models.CharField(_("former name"), max_length=LONGEST_TITLE, blank=True)
    old_name_key = models.CharField(max_length=2 * names.MAX_LENGTH, blank=True, db_index=True)
    new_name = models.CharField(_("new name"), max_length=LONGEST_TITLE, blank=True)
    # True while there is something to undo.
    in_force = models.BooleanField(_("validity"), default=False)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="+", verbose_name=_("undoes"))
    # The ban for cheating that brought this annulment about, or the undo of that ban. The reason is given there.
    part_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="parts", verbose_name=_("part of"))

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit entries")
        indexes = [models.Index(fields=["until"], condition=models.Q(in_force=True), name="running_out")]

    def __str__(self) -> str:
        return f"#{self.pk} · {self.get_kind_display()}" + (f" #{self.undoes_id}" if self.undoes_id else "")

    @property
    def status_label(self) -> str:
        """Says in words whether the measure is in force. It is "" for the kinds that cannot be undone."""
        if self.kind not in (self.Kind.WARN, self.Kind.SUSPEND, self.Kind.BAN, self.Kind.RENAME, self.Kind.ANNUL):
            return ""
        return gettext("in force") if self.in_force else gettext("no longer in force")
