from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import User
from duels.models import Duel, Status, new_duel_id
from duels.models.terms import Terms

CHALLENGE_LASTS = timedelta(days=7)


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
    """Points a player to an open table. It holds no seat, unlike a `Challenge`."""

    duel = models.ForeignKey(Duel, models.CASCADE, related_name="invitations", db_index=False)
    host = models.ForeignKey(User, models.CASCADE, related_name="+")
    invitee = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    answer = models.CharField(max_length=8, choices=Answer, default=Answer.NONE)
    sent_at = models.DateTimeField(default=timezone.now)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["invitee", "answer"], name="invitations_to")]
        constraints = [models.UniqueConstraint(fields=["duel", "invitee"], name="invited_once")]


class ChallengeQuerySet(models.QuerySet["Challenge"]):
    def pending(self) -> "ChallengeQuerySet":
        """The challenges that can be accepted. One that has run out is left out before the job marks it."""
        return self.filter(state=Challenge.State.PENDING, sent_at__gt=timezone.now() - CHALLENGE_LASTS)

    def involving(self, player: User) -> "ChallengeQuerySet":
        return self.filter(models.Q(challenger=player) | models.Q(opponent=player))


class Challenge(models.Model):
    """An offer of a duel to one player, or to whoever opens its link. There is no table until it is accepted."""

    class State(models.TextChoices):
        PENDING = "pending", _("waiting for an answer")
        ACCEPTED = "accepted", pgettext_lazy("challenge", "accepted")
        DECLINED = "declined", pgettext_lazy("challenge", "declined")
        WITHDRAWN = "withdrawn", pgettext_lazy("challenge", "withdrawn")
        EXPIRED = "expired", pgettext_lazy("challenge", "expired")

    # The duel gets the same id, so notices and links need only one. It is the link's secret until then.
    id = models.CharField(primary_key=True, max_length=12, default=new_duel_id, editable=False)
    challenger = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False, verbose_name=_("challenger"))
    # A link has no opponent until somebody accepts it.
    opponent = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", db_index=False, verbose_name=_("opponent")
    )
    is_link = models.BooleanField(_("by link"), default=False)
    rematch_of = models.ForeignKey(Duel, models.CASCADE, null=True, related_name="+")
    stored_terms = models.JSONField()
    state = models.CharField(_("status"), max_length=9, choices=State, default=State.PENDING)
    sent_at = models.DateTimeField(pgettext_lazy("challenge", "sent"), default=timezone.now, db_index=True)
    request_key = models.CharField(max_length=64, blank=True)  # of the form, so that sending it twice makes one

    objects = ChallengeQuerySet.as_manager()

    class Meta:
        verbose_name = _("challenge")
        verbose_name_plural = _("challenges")
        indexes = [
            models.Index(fields=["challenger", "state"], name="challenges_from"),
            models.Index(fields=["opponent", "state"], name="challenges_to"),
            models.Index(fields=["sent_at"], condition=models.Q(state="pending"), name="pending_challenges"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.pk])

    @property
    def terms(self) -> Terms:
        return Terms.of(self.stored_terms)

    @property
    def expires_at(self) -> datetime:
        return self.sent_at + CHALLENGE_LASTS

    @property
    def is_pending(self) -> bool:
        return self.state == self.State.PENDING and timezone.now() < self.expires_at

    @property
    def is_accepted(self) -> bool:
        return self.state == self.State.ACCEPTED
