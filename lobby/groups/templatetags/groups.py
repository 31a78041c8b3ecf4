from collections import defaultdict
from datetime import date

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from accounts.models import User
from lobby.groups.models import Group
from lobby.groups.selectors import groups_of
from lobby.groups.standings import months_won_by
from lobby.tournaments.models import Tournament

register = template.Library()


@register.simple_tag
def own_group_of(tournament: Tournament, viewer: object) -> Group | None:
    """The group whose tournament this is. Only its members learn its name."""
    return groups_of(viewer).filter(tournaments__tournament=tournament).first() if isinstance(viewer, User) else None


@register.simple_tag
def group_titles_of(player: User, viewer: object) -> list[tuple[Group | None, list[date]]]:
    """The months that a player has won, by group. Groups that the viewer is not in are joined under None."""
    scores = months_won_by(player)
    known = set(groups_of(viewer)) if scores and isinstance(viewer, User) else set()
    months: dict[Group | None, list[date]] = defaultdict(list)
    for score in scores:
        months[score.group if score.group in known else None].append(score.month)
    return list(months.items())


@register.filter
def breakable(name: str) -> SafeString:
    """Lets a narrow column break a name after an underscore, instead of inside a word."""
    return SafeString(escape(name).replace("_", "_<wbr>"))
