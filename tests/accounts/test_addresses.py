"""The link that others get. No test here opens a socket."""

import socket
from types import SimpleNamespace

import psutil
import pytest
from django.test import RequestFactory

from config.management.commands.serve import _for_phones
from config.web.addresses import Link, hosts_for_others

LAPTOP = {
    "lo": ["127.0.0.1", "::1"],
    "docker0": ["172.17.0.1"],
    "eth0": ["169.254.3.4", "10.0.0.7", "fe80::1%eth0"],
    "unplugged": ["10.9.9.9"],
    "wlan0": ["192.168.1.20", "fd00::20"],
}


@pytest.fixture(autouse=True)
def interfaces(monkeypatch):
    def entry(address):
        return SimpleNamespace(family=socket.AF_INET6 if ":" in address else socket.AF_INET, address=address)

    found = dict(LAPTOP)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: list(map(entry, each)) for name, each in found.items()})
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "unplugged") for name in found}
    )
    return found


@pytest.mark.parametrize(
    ("bound", "hosts"),
    [
        ("0.0.0.0", ["192.168.1.20", "10.0.0.7", "172.17.0.1"]),
        ("::", ["[fd00::20]"]),
        ("10.0.0.7", ["10.0.0.7"]),
        ("127.0.0.1", []),
    ],
)
def test_the_wifi_comes_first_and_only_what_is_listened_on(bound, hosts):
    assert hosts_for_others(bound) == hosts


@pytest.mark.parametrize(
    ("browsed", "bound", "client", "link"),
    [
        ("localhost:8000", "0.0.0.0", "127.0.0.1", Link("http://192.168.1.20:8000/a/")),
        ("127.0.0.1:8000", "0.0.0.0", "127.0.0.1", Link("http://192.168.1.20:8000/a/")),
        ("0.0.0.0:8000", "0.0.0.0", "127.0.0.1", Link("http://192.168.1.20:8000/a/")),
        ("10.0.0.7:8000", "0.0.0.0", "10.0.0.9", Link("http://10.0.0.7:8000/a/")),
        ("localhost:8000", "127.0.0.1", "127.0.0.1", Link("http://localhost:8000/a/", True)),
        ("localhost:8000", "", "127.0.0.1", Link("http://localhost:8000/a/", True)),
        ("localhost:8000", "0.0.0.0", "172.17.0.9", Link("http://localhost:8000/a/", True)),
    ],
)
def test_a_link_made_on_localhost_has_an_address_for_phones_or_knows_that_it_has_none(browsed, bound, client, link):
    request = RequestFactory().get("/", headers={"Host": browsed}, REMOTE_ADDR=client)
    request.scope = {"bound": bound, "server": ("127.0.0.1", 8000)}
    assert Link.to(request, "/a/") == link


def test_serve_lists_them_with_a_code_unless_the_site_is_private_or_public(interfaces, settings):
    lines = _for_phones("0.0.0.0", 8000).splitlines()
    assert lines[2:4] == ["  http://192.168.1.20:8000/", "  http://10.0.0.7:8000/"]
    assert sum("█" in line for line in lines) > 12
    assert _for_phones("127.0.0.1", 8000) == ""
    interfaces.clear()
    assert "on no network" in _for_phones("0.0.0.0", 8000)
    settings.PUBLIC_URL = "https://duelo.example.org"
    assert _for_phones("0.0.0.0", 8000) == ""
