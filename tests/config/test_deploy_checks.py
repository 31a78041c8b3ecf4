"""`check --deploy` names what a public site lacks."""

import asyncio
import re
import shutil
from ipaddress import ip_network
from types import SimpleNamespace

import pytest
from django.core.checks import run_checks
from django.core.management import call_command
from django.utils import timezone

from config.server.middleware import behind_proxies
from tests.support.server import manage


@pytest.fixture(autouse=True)
def _complete_site(settings, tmp_path, monkeypatch):
    settings.DATA_DIR, settings.PUBLIC_URL = tmp_path, "https://duelo.example.org"
    settings.OPERATOR, settings.CONTACT, settings.PROXIES = "Ana", "ana@example.org", [ip_network("10.0.0.1")]
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    (tmp_path / "last-backup").write_text(timezone.now().isoformat())
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=600_000_000))


def missing():
    found = run_checks(tags=["duelo"], include_deployment_checks=True)
    return " ".join(f"{each.msg} {each.hint}" for each in found)


def test_a_complete_site_lacks_nothing():
    assert missing() == ""


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("PUBLIC_URL", "http://duelo.example.org", "DUELO_PUBLIC_URL"),
        ("EMAIL_BACKEND", "django.core.mail.backends.dummy.EmailBackend", "DUELO_EMAIL_URL"),
        ("CONTACT", "", "DUELO_CONTACT"),
        ("OPERATOR", "", "DUELO_OPERATOR"),
        ("PROXIES", [], "DUELO_PROXIES"),
    ],
)
def test_a_missing_setting_is_named(settings, name, value, remedy):
    setattr(settings, name, value)
    assert re.findall(r"DUELO_\w+", missing()) == [remedy]


@pytest.mark.thorough
def test_a_backup_to_any_file_counts_for_two_days(tmp_path, clock):
    (tmp_path / "last-backup").unlink()
    assert "no backup yet" in missing()
    call_command("backup", tmp_path / "site.backup")
    clock.go_down_for(days=2)
    assert missing() == ""
    clock.go_down_for(minutes=1)
    assert "no recent backup" in missing()


def test_a_larger_database_needs_more_free_space(tmp_path):
    with (tmp_path / "duelo.sqlite3").open("wb") as file:
        file.truncate(100_000_000)
    assert re.search(r"has 600 MB free.* at least 700 MB", missing())


def forwarded_by(*senders):
    async def site(scope, receive, send):
        pass

    server = behind_proxies(site)
    for sender in senders:
        scope = {"type": "http", "client": (sender, 1), "headers": [(b"x-forwarded-for", b"192.0.2.1")]}
        asyncio.run(server(scope, None, None))


@pytest.mark.parametrize("proxy", ["127.0.0.1", "::1", "10.0.0.2"])
def test_a_proxy_that_the_list_has_wrong_is_named_until_it_is_listed(settings, proxy):
    forwarded_by(proxy)
    assert f"add {proxy} to DUELO_PROXIES" in missing()
    settings.PROXIES = [ip_network(proxy)]
    assert missing() == ""


@pytest.mark.parametrize("senders", [["93.184.216.34"], ["10.0.0.1", "10.0.0.66"], ["10.0.0.66", "10.0.0.1"]])
def test_a_stranger_cannot_pose_as_the_proxy(senders):
    forwarded_by(*senders)
    assert missing() == ""


def test_nor_can_a_guest_on_a_club_nights_network(settings):
    settings.PUBLIC_URL = ""
    forwarded_by("192.168.1.66")
    assert "DUELO_PROXIES" not in missing()


@pytest.mark.slow
@pytest.mark.server
@pytest.mark.parametrize("url", ["https://duelo.example.org", ""])
def test_the_command_passes_and_speaks_only_in_duelos_words(tmp_path, url):
    done = manage("check", "--deploy", DUELO_PUBLIC_URL=url, DUELO_DATA_DIR=tmp_path)
    assert (done.returncode, set(re.findall(r"\((\w+)\.W\d+\)", done.stderr))) == (0, {"duelo"})
