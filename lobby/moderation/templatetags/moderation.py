from django import template
from django.db.models import Q

from accounts.models import Measure, User
from accounts.players.sanctions import SHUTTING_OUT
from lobby.moderation.admin.evidence import waiting_for

register = template.Library()


@register.simple_tag
def sanctions_beside(longest: Measure) -> list[Measure]:
    """The player's other sanctions: those in force, and those whose appeal was answered while they were shut out."""
    theirs = Measure.objects.filter(player=longest.player_id, kind__in=SHUTTING_OUT).exclude(pk=longest.pk)
    shown = theirs.filter(Q(in_force=True) | Q(appeal__handled_with__gt=longest.pk))
    return list(shown.select_related("appeal__handled_with").order_by("-pk"))


@register.simple_tag
def cases_waiting_for(moderator: User) -> int:
    return sum(waiting_for(moderator.pk).values())
