from django import template

from accounts.models import User
from accounts.players.following import may_follow

register = template.Library()


@register.filter
def next_step_toward(viewer: object, subject: User | None) -> str:
    """The route of the one button that makes sense, if any does."""
    if not (subject and isinstance(viewer, User)):
        return ""
    if viewer.follows.filter(followed=subject).exists():
        return "unfollow"
    return "follow" if may_follow(viewer, subject) else ""
