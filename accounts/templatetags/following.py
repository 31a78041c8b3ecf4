from django import template

from accounts.models import User
from accounts.players.following import may_follow

register = template.Library()


@register.filter
def follow_route(viewer: object, subject: User | None) -> str:
    """The route for the viewer's button: "follow", "unfollow", or "" if there is no button."""
    if not (subject and isinstance(viewer, User)):
        return ""
    if viewer.follows.filter(followed=subject).exists():
        return "unfollow"
    return "follow" if may_follow(viewer, subject) else ""
