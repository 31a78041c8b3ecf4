"""Stops a copy of a site, such as a backup that is being tried out, from contacting the real players.

A server is a copy if it runs under another address than the recorded one. It sends nothing to the browsers and
mailboxes that were in the data when it was copied. Their messages stay in the outbox, so they still go out if the real
site was started under a wrong address by mistake.
"""

import logging
from datetime import datetime
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from config.models import SiteAddress

logger = logging.getLogger(__name__)


def check_address() -> None:
    """Every server calls this as it starts. The first public URL that a site is served under becomes its own."""
    known, here = SiteAddress.objects.first(), _this_host()
    if here and (known is None or known.host in ("", here)):
        adopt_address()
    elif known:
        SiteAddress.objects.filter(copied_at=None).update(copied_at=timezone.now())
        logger.warning(
            "This site was served at %s, so it runs as a copy: its earlier players get no pushes or mailed notices. "
            "If it is no copy, check DUELO_PUBLIC_URL, or run `adopt_address`.",
            known.host or "an address that is not on record",
        )


def adopt_address() -> None:
    if here := _this_host():
        SiteAddress.objects.update_or_create(pk=1, defaults={"host": here, "copied_at": None})
    else:
        SiteAddress.objects.all().delete()


def record_restore() -> None:
    """Makes all restored data count as the original site's, even if the backup came from a copy."""
    SiteAddress.objects.update(copied_at=None)  # The next start under another address sets it again.


def copied_at() -> datetime | None:
    """Since when this server has run as a copy, if it is one."""
    host, since = SiteAddress.objects.values_list("host", "copied_at").first() or ("", None)
    # A server under the site's own address goes on sending, even if another was started on its data by mistake.
    return None if host and host == _this_host() else since


def _this_host() -> str:
    """The scheme is left out, because a site that turns on https is still the same site."""
    return urlsplit(settings.PUBLIC_URL).netloc
