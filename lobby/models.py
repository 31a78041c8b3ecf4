from django.db import models
from django.utils import timezone

from accounts.models import User
from duels.models import Duel, Status


class Answer(models.TextChoices):
    NONE = "none"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    LAPSED = "lapsed"  # somebody else sat down


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def unanswered(self) -> "InvitationQuerySet":
        return self.filter(answer__in=[Answer.NONE, Answer.LAPSED])

    def pending(self) -> "InvitationQuerySet":
        """The invitations that can be accepted: their table is still waiting, and still has the same host."""
        return self.filter(answer=Answer.NONE, duel__status=Status.WAITING, duel__host=models.F("host"))


class Invitation(models.Model):
    duel = models.ForeignKey(Duel, models.CASCADE, related_name="invitations", db_index=False)
    host = models.ForeignKey(User, models.CASCADE, related_name="+")
    invitee = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    answer = models.CharField(max_length=8, choices=Answer, default=Answer.NONE)
    sent_at = models.DateTimeField(default=timezone.now)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["invitee", "answer"], name="invitations_to")]
        constraints = [models.UniqueConstraint(fields=["duel", "invitee"], name="invited_once")]


class Rematch(models.Model):
    """The offer of a rematch after `duel`. `next_duel` is set once the other player has accepted."""

    duel = models.OneToOneField(Duel, models.CASCADE, primary_key=True, related_name="+")
    offered_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    offered_to = models.ForeignKey(User, models.CASCADE, related_name="+")
    next_duel = models.OneToOneField(Duel, models.CASCADE, null=True, related_name="+")

    @property
    def fell_through(self) -> bool:
        """Whether the rematch was accepted, but then a player left the new table or it was called off."""
        if self.next_duel is None:
            return False
        is_theirs = set(self.next_duel.player_ids) == {self.offered_by_id, self.offered_to_id}
        return not (is_theirs and self.next_duel.status in (Status.PLAYING, Status.FINISHED))
