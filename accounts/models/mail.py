from uuid import uuid4

from allauth.account.models import EmailAddress
from django.db import models


class MailSubscription(models.Model):
    """The state of mailed notices for one address. It is deleted with the address, so a new one starts afresh."""

    address = models.OneToOneField(EmailAddress, models.CASCADE, related_name="subscription")
    token = models.UUIDField(unique=True, default=uuid4)  # in the link that unsubscribes
    paused_at = models.DateTimeField(null=True)  # when the address bounced
