from django.db import models
from django.utils import timezone

from accounts.models.players import User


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
