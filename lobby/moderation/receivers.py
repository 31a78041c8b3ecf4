from django.apps import apps
from django.db.models.signals import post_migrate, pre_delete
from django.dispatch import receiver

from duels.signals import cards_reviewed
from lobby.groups.models import Group
from lobby.moderation import group
from lobby.moderation.cheating import checks
from lobby.moderation.models import Report

cards_reviewed.connect(checks.check_reviewed_cards)
post_migrate.connect(group.ensure_group, sender=apps.get_app_config("moderation"))


@receiver(pre_delete, sender=Group)
def keep_reports_of_a_deleted_group(instance: Group, **signal: object) -> None:
    """Its last member, who was its admin, answers for it. Otherwise emptying a group would get rid of its reports."""
    if last := instance.memberships.order_by("-left_at").first():
        reports = Report.objects.waiting().filter(group_id=instance.pk)
        reports.exclude(reporter=last.player_id).update(player=last.player_id)
