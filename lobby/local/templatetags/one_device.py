from django import template
from django.http import HttpRequest

from lobby.local.pairs import pairs_in
from lobby.local.selectors import UnfinishedDuel, unfinished_duels

register = template.Library()


@register.simple_tag
def latest_unfinished_on_this_device(request: HttpRequest) -> UnfinishedDuel | None:
    """It makes no query for a browser that has never had such a duel."""
    pairs = pairs_in(request.COOKIES)
    return next(iter(unfinished_duels(pairs)), None) if pairs else None
