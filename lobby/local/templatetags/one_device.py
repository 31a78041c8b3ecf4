from django import template
from django.http import HttpRequest

from lobby.local.pairs import pairs_in
from lobby.local.selectors import unfinished_duels

register = template.Library()


@register.filter
def has_an_unfinished_duel(request: HttpRequest) -> bool:
    """It makes no query for a browser that has never had a duel on one device."""
    pairs = pairs_in(request.COOKIES)
    return bool(pairs and unfinished_duels(pairs))
