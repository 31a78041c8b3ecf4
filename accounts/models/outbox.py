"""The messages that wait to leave the site, and what mail and push need to deliver them."""

from uuid import uuid4

from allauth.account.models import EmailAddress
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


class MailSubscription(models.Model):
    """The state of mailed notices for one address. It is deleted with the address, so a new one starts afresh."""

    address = models.OneToOneField(EmailAddress, models.CASCADE, related_name="subscription")
    token = models.UUIDField(unique=True, default=uuid4)  # in the link that unsubscribes
    paused_at = models.DateTimeField(null=True)  # when the address bounced


class PushKey(models.Model):
    """One row: the key that signs the site's pushes. Every browser's subscription is bound to it."""

    key = models.TextField()


class PushToken(models.Model):
    """The signed token that every process shows to one push service. Apple allows a new one only once an hour."""

    audience = models.CharField(max_length=2000, primary_key=True)  # the service's scheme and host
    authorization = models.TextField()  # the whole header
    signed_at = models.DateTimeField()


class DeadEndpoint(models.Model):
    """An endpoint that its push service has dropped. The browser may not know that, and offer it again."""

    digest = models.CharField(max_length=64, primary_key=True)  # A hash identifies no player or browser.
    noted_at = models.DateTimeField(default=timezone.now, db_index=True)


class Device(models.Model):
    """A browser's subscription to pushes. It belongs to one login, and ends with it."""

    player = models.ForeignKey(User, models.CASCADE, related_name="devices")
    session_key = models.CharField(max_length=40, unique=True)  # A foreign key could make a logout fail.
    auth_hash = models.CharField(max_length=64)  # shows whether a new password has ended the session
    endpoint = models.CharField(max_length=2000, unique=True)
    public_key = models.CharField(max_length=88)
    secret = models.CharField(max_length=24)
    language = models.CharField(max_length=8)
    added_at = models.DateTimeField(default=timezone.now)
