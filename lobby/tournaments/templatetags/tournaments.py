"""Template tags for the tournaments' pages, and for their sections of other apps' pages."""

from datetime import timedelta
from math import ceil

from django import template
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lobby.tournaments.models import Pairing
from lobby.tournaments.selectors.lists import places_of, tournaments_won_by

register = template.Library()
register.simple_tag(places_of)
register.simple_tag(tournaments_won_by)


@register.simple_tag
def tournament_of(duel_id: str) -> int | None:
    return Pairing.objects.filter(duel=duel_id).values_list("tournament", flat=True).first()


@register.filter
def roughly(length: timedelta) -> str:
    """Formats a duration in whole days or, if it is under a day, rounded up to five minutes."""
    if length.days:
        return ngettext("%(days)d day", "%(days)d days", length.days) % {"days": length.days}
    hours, minutes = divmod(5 * ceil(length / timedelta(minutes=5)), 60)
    parts = []
    if hours:
        parts.append(_("%(hours)d h") % {"hours": hours})
    if minutes:
        parts.append(_("%(minutes)d min") % {"minutes": minutes})
    return "\N{NO-BREAK SPACE}".join(parts)
