"""The tag behind "My people" in the lobby. The settings register it, since this package is not an app."""

from django import template

from accounts.models import User
from accounts.players.badges import Badge
from config.live.presence import presence
from lobby.people.selectors import circle_of, people_in
from lobby.selectors import MAX_PEOPLE

register = template.Library()


@register.simple_tag
def first_people_of(player: User) -> list[tuple[int, Badge, bool]]:
    """Each one's id and badge, and whether they are online."""
    return [(each.pk, Badge.of(each), presence.has(each.pk)) for each in people_in(circle_of(player))[:MAX_PEOPLE]]
