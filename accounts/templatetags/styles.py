"""Puts a page's CSS inline, so that it paints at once, until a cookie says that the browser has cached the files."""

import hashlib
from base64 import b64encode
from functools import cache

from django import template
from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()

_COOKIE = "styles"  # set by `later.js`


@register.simple_tag(takes_context=True)
def inline_styles(context: template.RequestContext, *names: str) -> SafeString:
    request, addresses = context.request, tuple(map(static, names))
    is_a_browser = "text/html" in request.headers.get("Accept", "")
    if is_a_browser and not settings.DEBUG:  # Under `runserver` nothing is bundled.
        css, digest = _inlined(addresses)
        if request.COOKIES.get(_COOKIE) != digest[:12] or request.headers.get("Cache-Control") == "no-cache":
            request.META["inline_style"] = f"'sha256-{digest}'"  # for the content policy
            tag = '<style data-files="{}" data-cookie="{}={}">{}</style>'
            return format_html(tag, " ".join(addresses), _COOKIE, digest[:12], css)
    return format_html_join("", '<link rel="stylesheet" href="{}">', ([each] for each in addresses))


@cache
def _inlined(addresses: tuple[str, ...]) -> tuple[SafeString, str]:
    """The CSS of these files, and its SHA-256 digest."""
    css = ""
    for address in addresses:
        with staticfiles_storage.open(address.removeprefix(settings.STATIC_URL)) as file:
            css += file.read().decode().replace('url("../', f'url("{settings.STATIC_URL}')
    return SafeString(css), b64encode(hashlib.sha256(css.encode()).digest()).decode()
