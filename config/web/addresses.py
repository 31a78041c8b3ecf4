"""Builds links to share. A site on a laptop is `localhost` to its owner, but phones need its network address."""

import re
import socket
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple

import psutil
import qrcode
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from qrcode.image.svg import SvgPathFillImage

# The network interfaces of containers, virtual machines and tunnels. Phones are unlikely to reach these.
_VIRTUAL = re.compile("docker|br-|veth|virbr|vbox|vmnet|lxc|lxd|cni|tun|utun|tap|wg|tail|zt", re.IGNORECASE)

listening_at = ""  # A server process sets this to its own URL as it starts.


def site_address() -> str:
    """The start of an absolute link where there is no request to build it from, as in a mail."""
    return settings.PUBLIC_URL or listening_at


def hosts_for_others(bound: str) -> list[str]:
    """The hosts at which other devices may reach a server that listens on `bound`, the likeliest first."""
    if not ip_address(bound).is_unspecified:
        return [] if ip_address(bound).is_loopback else [url_host(bound)]
    family = socket.AF_INET6 if ":" in bound else socket.AF_INET
    are_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in are_up and each.family == family
    ]
    found.sort(key=lambda each: (bool(_VIRTUAL.match(each[0])), not each[0].lower().startswith("wl")))
    return [url_host(str(address)) for _, address in found if not (address.is_loopback or address.is_link_local)]


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


class Link(NamedTuple):
    address: str
    is_for_this_computer_only: bool = False

    @classmethod
    def to(cls, request: HttpRequest, path: str) -> "Link":
        as_browsed = request.build_absolute_uri(path)
        if settings.PUBLIC_URL or not _is_this_computer(split_domain_port(request.get_host())[0]):
            return cls(as_browsed)
        # A request for localhost from another IP came through a container or tunnel, where our addresses are no use.
        scope = getattr(request, "scope", {}) if _is_this_computer(request.META["REMOTE_ADDR"]) else {}
        hosts = hosts_for_others(scope["bound"]) if scope.get("bound") else []
        return cls(f"http://{hosts[0]}:{scope['server'][1]}{path}") if hosts else cls(as_browsed, True)

    @property
    def shared(self) -> str:
        """The address with the sharer's language, which sets the language of a chat's preview but not of the page."""
        return f"{self.address}?language={get_language()}"

    @property
    def qr_code(self) -> SafeString:
        return _qr_code(self.shared)


def _is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host.strip("[]"))
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


@lru_cache(maxsize=64)
def _qr_code(text: str) -> SafeString:
    return SafeString(qrcode.make(text, image_factory=SvgPathFillImage).to_string(encoding="unicode"))
