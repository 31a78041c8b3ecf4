from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.players import User

_VOID_BY_A_SANCTION = _("Your duel with %(actor)s is void, because a moderator suspended or banned them.")


class Notice(models.Model):
    """A line in a player's inbox. It names others by reference, so that a deleted name is gone from here too."""

    class Kind(models.TextChoices):
        # Each label is the notice's text.
        WIN = "win", _("You beat %(actor)s, %(total)s to %(opponent_total)s.")
        DRAW = "draw", _("You drew with %(actor)s, %(total)s each.")
        LOSS = "loss", _("You lost to %(actor)s, %(total)s to %(opponent_total)s.")
        VOID = "void", _("A duel of yours is void, and counts for nothing.")
        UNSEATED = "unseated", _("You did not roll in time, so your seat was freed. It cost you nothing.")
        SEATED = "seated", _("%(actor)s sat down at your table.")
        LEFT = "left", _("%(actor)s left without rolling. Your table waits for another opponent.")
        INVITED = "invited", _("%(actor)s invites you to a duel.")
        INVITATION_LAPSED = "invitation_lapsed", _("The seat that %(actor)s invited you to is no longer free.")
        ACCEPTED = "accepted", _("%(actor)s accepted your invitation.")
        DECLINED = "declined", _("%(actor)s declined your invitation.")
        REMATCH_OFFERED = "rematch_offered", _("%(actor)s offers you a rematch.")
        REMATCH_ACCEPTED = "rematch_accepted", _("%(actor)s accepted the rematch.")
        REMATCH_DECLINED = "rematch_declined", _("%(actor)s declined the rematch.")
        REPORT_HANDLED = "report_handled", _("A moderator has dealt with your report. Thank you.")
        WARNED = "warned", _("A warning from a moderator: %(reason)s")
        RENAMED = "renamed", _("A moderator changed your name to %(name)s: %(reason)s")
        TABLE_CLOSED = "table_closed", _("A moderator closed a table of yours: %(reason)s")
        ANNULLED = "annulled", _("A moderator annulled a duel of yours: %(reason)s")
        WARNING_LIFTED = "warning_lifted", _("A moderator withdrew your warning: %(reason)s")
        SANCTION_LIFTED = "sanction_lifted", _("A moderator lifted your suspension or ban: %(reason)s")
        NAME_RESTORED = "name_restored", _("A moderator gave you back your name: %(reason)s")
        DUEL_RESTORED = "duel_restored", _("An annulled duel of yours counts again: %(reason)s")

    player = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=20)
    actor = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    duel_id = models.CharField(max_length=12, blank=True)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    read = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["player", "read"], name="inbox"),
            models.Index(fields=["duel_id"], condition=models.Q(kind="invited"), name="open_invitations"),
        ]

    def __str__(self) -> str:
        text = _VOID_BY_A_SANCTION if self.kind == self.Kind.VOID and self.actor_id else self.Kind(self.kind).label
        return str(text) % {"actor": self.actor, **self.details}
