from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from accounts.models import User
from lobby.groups.models import Group
from lobby.groups.selectors import groups_of
from lobby.tournaments.models import Tournament

register = template.Library()


@register.simple_tag
def own_group_of(tournament: Tournament, viewer: object) -> Group | None:
    """The group whose tournament this is. Only its members learn its name."""
    return groups_of(viewer).filter(tournaments__tournament=tournament).first() if isinstance(viewer, User) else None


@register.filter
def breakable(name: str) -> SafeString:
    """Lets a narrow column break a name after an underscore, instead of inside a word."""
    return SafeString(escape(name).replace("_", "_<wbr>"))
