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
    """Since 1970, as a page's countdown takes it."""
    return int(moment.timestamp() * 1000) if moment else None


def render_fragment(template: str, language: str, **values: Hashable) -> SafeString:
    with translation.override(language):
        html = get_template(template).render(values)
    return SafeString(" ".join(html.split()))


# For small fragments. A long list that is seldom the same twice would only fill the memory.
# Under `runserver` nothing is kept, so that an edited template shows at once.
kept = lru_cache(maxsize=0 if settings.DEBUG else 20_000)
fragment = kept(render_fragment)
