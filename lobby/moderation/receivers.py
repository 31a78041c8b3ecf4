from django.apps import apps
from django.db.models.signals import post_migrate

from duels.signals import cards_reviewed
from lobby.moderation import group, suspicions

cards_reviewed.connect(suspicions.check_reviewed_cards)
post_migrate.connect(group.ensure_group, sender=apps.get_app_config("moderation"))
