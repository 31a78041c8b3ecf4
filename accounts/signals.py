"""Django and allauth end sessions in many places. Each of them makes the player's sockets check theirs."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.notices import wake


@receiver(post_delete, sender=Session)
def session_ended(instance: Session, **kwargs: Any) -> None:
    if player_id := instance.get_decoded().get(SESSION_KEY):
        wake(int(player_id))


@receiver(post_save, sender=User)
def account_changed(instance: User, **kwargs: Any) -> None:
    wake(instance.pk)
