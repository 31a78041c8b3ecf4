from uuid import uuid4

from allauth.account.models import EmailAddress
from django.db import models


class MailSubscription(models.Model):
    """What notice mail keeps about one address. It goes with the address, so a new address starts afresh."""

    address = models.OneToOneField(EmailAddress, models.CASCADE, related_name="subscription")
    token = models.UUIDField(unique=True, default=uuid4)  # in the link that unsubscribes
    paused_at = models.DateTimeField(null=True)  # when the address bounced
