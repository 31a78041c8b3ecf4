from typing import Any

from django.apps import apps
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from duels.reviews.cards import ReviewedCard
from duels.signals import cards_reviewed
from lobby.moderation import group, suspicions


@receiver(cards_reviewed)
def check_for_cheating(cards: list[ReviewedCard], **kwargs: Any) -> None:
    suspicions.check_reviewed_cards(cards)


@receiver(post_migrate, sender=apps.get_app_config("moderation"))
def reset_the_moderators_permissions(**kwargs: Any) -> None:
    group.ensure_group()
