"""Fragments are rendered from plain values, so that equal values are rendered only once."""

from collections.abc import Hashable
from datetime import datetime
from functools import lru_cache

from django.conf import settings
from django.template.loader import get_template
from django.utils import translation
from django.utils.safestring import SafeString

Fragments = dict[str, SafeString]  # by a name that is unique on the page


def in_milliseconds(moment: datetime | None) -> int | None:
    """The moment as milliseconds since 1970, which is what a page's countdown expects."""
    return int(moment.timestamp() * 1000) if moment else None


def render_fragment(template: str, language: str, **values: Hashable) -> SafeString:
    with translation.override(language):
        html = get_template(template).render(values)
    return SafeString(" ".join(html.split()))


# `fragment` is `render_fragment` with a cache. Use it for small ones, since a long list seldom repeats.
# Under `runserver` nothing is cached, so that an edited template shows at once.
fragment_cache = lru_cache(maxsize=0 if settings.DEBUG else 20_000)
fragment = fragment_cache(render_fragment)
