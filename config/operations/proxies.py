"""Notices a proxy that DUELO_PROXIES does not list, and leaves its address in the data folder for `check --deploy`."""

import logging
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from django.conf import settings

logger = logging.getLogger(__name__)


def is_listed(address: str) -> bool:
    return any(ip_address(address) in network for network in settings.PROXIES)


def unlisted() -> str | None:
    """The address that a server has noticed, unless it has been listed since."""
    with suppress(OSError, ValueError):
        address = _note().read_text()
        return None if is_listed(address) else address
    return None


class Watcher:
    """Anybody can send a proxy's headers, and the operator must not be told to trust a stranger.

    So they count only from this machine, or from the private network of an https site, which must have a proxy.
    They never count once a listed proxy has passed on a request.
    """

    def __init__(self) -> None:
        self._has_seen_listed = self._has_noted = False

    def saw_forwarding_by(self, address: str) -> None:
        if self._has_seen_listed:
            return
        with suppress(OSError):  # A full disk must not fail the request.
            if is_listed(address):
                self._has_seen_listed = True
                _note().unlink(missing_ok=True)
            elif not self._has_noted and _may_be_ours(address):
                self._has_noted = True
                logger.warning("Requests are forwarded by %s, which DUELO_PROXIES does not list.", address)
                _note().write_text(address)


def _may_be_ours(address: str) -> bool:
    sender = ip_address(address)
    return sender.is_loopback or (sender.is_private and settings.PUBLIC_URL.startswith("https:"))


def _note() -> Path:
    return Path(settings.DATA_DIR) / "unlisted-proxy"
