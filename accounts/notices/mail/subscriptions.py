"""The link that unsubscribes an address, and the pause that follows a bounce."""

import re

from allauth.account.models import EmailAddress
from django.urls import reverse
from django.utils import timezone

from accounts.models import MailSubscription, Notice, User, lock
from accounts.notices import PAUSED
from accounts.players.events import refresh_pages
from config.db.transactions import retried_transaction


def subscription_of(player: User) -> MailSubscription | None:
    """The subscription of the player's verified address. It is created for the first mail to that address."""
    address = EmailAddress.objects.get_verified(player)
    return MailSubscription.objects.get_or_create(address=address)[0] if address else None


def path_to_unsubscribe(subscription: MailSubscription) -> str:
    return f"{reverse('unsubscribe')}?token={subscription.token.hex}"


def owner_of(token: str) -> User | None:
    """Whoever has the address that this token was sent to, even while they are suspended."""
    is_well_formed = re.fullmatch(r"[0-9a-f]{32}", token)
    return User.objects.filter(emailaddress__subscription__token=token).first() if is_well_formed else None


def unsubscribe(player: User) -> None:
    """Turns off mailed notices. Queued ones stay unsent too, because the outbox checks before each attempt."""
    player.wants_mail = False
    User.objects.filter(pk=player.pk).update(wants_mail=False)


@retried_transaction
def pause(player_id: int, address: str) -> None:
    """Stops mailed notices after a bounce, unless the player has changed their address since the mail left."""
    lock(player_id)
    bounced = MailSubscription.objects.filter(address__user=player_id, address__email=address, paused_at=None)
    if bounced.update(paused_at=timezone.now()):
        Notice.objects.create(player_id=player_id, kind=PAUSED)  # Using `notify` would be a circular import.
        refresh_pages(player_id)


def resume(player: User) -> None:
    MailSubscription.objects.filter(address__user=player).update(paused_at=None)


def export_pauses(player: User) -> list[dict[str, object]]:
    """The paused addresses for the player's download. The token is a secret, and is left out."""
    paused = MailSubscription.objects.filter(address__user=player, paused_at__isnull=False).select_related("address")
    return [{"email": each.address.email, "paused_at": each.paused_at} for each in paused]
