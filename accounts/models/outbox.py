from django.db import models
from django.utils import timezone

from accounts.models.notices import Notice
from accounts.models.players import User


class Delivery(models.Model):
    """A message in the outbox. It is deleted once its channel's server has taken it."""

    channel = models.CharField(max_length=16, default="mail")
    player = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # A notice's text is rendered only when it is sent, so one that was retracted is never sent.
    notice = models.ForeignKey(Notice, models.CASCADE, null=True, related_name="+")
    # This is no foreign key, because a logout that deletes the device could then make a move's notice fail.
    device_id = models.BigIntegerField(null=True)
    kind = models.CharField(max_length=64, blank=True)
    address = models.EmailField(blank=True)  # for a push, the domain of the push service
    subject = models.TextField(blank=True)
    body = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # null once it is given up

    def __str__(self) -> str:
        return f"{self.channel} {self.pk}"
