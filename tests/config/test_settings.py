import logging
import re
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from config.setup import connections, environment
from config.setup.logs import Formatter
from tests.support.players import PASSWORD
from tests.support.server import ROOT, manage

WRONG = [
    ("DATABASE_URL", "mysql://me:hunter2@db/duelo"),
    ("DATABASE_URL", "postgres://me:hunter2@db:port/duelo"),
    ("REDIS_URL", "localhost:6379"),
    ("REDIS_URL", "redis://:hunter2@127.0.0.1:1?db=one"),
    ("DUELO_PUBLIC_URL", "https://example.org/duelo"),
    ("DUELO_PROXIES", "nginx"),
    ("DUELO_SECRET_KEY", "hunter2"),
    ("DUELO_REQUIRE_SECOND_FACTOR", "maybe"),
    ("DUELO_EMAIL_URL", "smtp://me:hunter2@127.0.0.1"),  # without a public URL
    ("DUELO_SOCKETS_PER_ADDRESS", "-1"),
    ("DUELO_LOG_LEVEL", "loud"),
    ("DUELO_PUBLIC_URI", "https://example.org"),
]


@pytest.mark.server
@pytest.mark.parametrize(("name", "value"), WRONG)
def test_a_wrong_setting_stops_the_start_with_its_name_and_without_its_value(name, value):
    done = manage("serve", **{name: value})
    assert (done.returncode, done.stderr.split()[0], done.stderr.count("\n")) == (1, name, 1)
    assert "hunter2" not in done.stderr


@pytest.fixture
def read(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(environment.__file__)

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgres://me:12/hunter@db/duelo"),
        ("DATABASE_URL", "postgres://me:a@hun/ter@db/duelo"),
        ("REDIS_URL", "redis://me:12#hunter@db/0"),
        ("REDIS_URL", "redis://me:12?hunter@db/0"),
        ("DUELO_EMAIL_URL", "smtp://me:12/hunter@mail"),
    ],
)
def test_a_password_that_cuts_its_url_in_two_is_refused_before_a_log_can_quote_it(read, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"{name} .* percent-encoded"):
        read(**{name: value})


@pytest.mark.parametrize(
    ("url", "port"),
    [("smtp://mail", 25), ("smtp+tls://mail", 587), ("smtp+ssl://mail", 465), ("smtp+tls://mail:2525", 2525)],
)
def test_each_kind_of_mail_server_has_its_usual_port(read, url, port):
    assert read(DUELO_EMAIL_URL=url, DUELO_PUBLIC_URL="https://example.org")["MAIL_SERVER"]["EMAIL_PORT"] == port


@pytest.mark.parametrize("form", ["redis://host/{}", "redis://host?db={}", "redis://host/0?db={}", "unix:///r?db={}"])
def test_sites_share_events_just_when_they_share_a_database_of_redis(read, monkeypatch, form):
    def prefix(url):
        monkeypatch.setattr(environment, "REDIS_URL", read(REDIS_URL=url)["REDIS_URL"])
        return connections.channel_layer()["CONFIG"]["prefix"]

    assert prefix("redis://host/1") == prefix(form.format(1)) != prefix(form.format(2))


def test_the_docs_list_every_setting():
    listed = re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/running/settings.md").read_text(), re.M)
    assert sorted(listed) == sorted(environment.NAMES)


@pytest.mark.parametrize(("code", "status"), [("", 200), ("dedos", 200), (" Dados", 302)])
def test_a_club_can_require_a_code(db, client, settings, code, status):
    settings.SIGNUP_CODE = "dados"
    form = {"username": "Socia", "password1": PASSWORD, "code": code}
    assert client.post("/accounts/signup/", form).status_code == status


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        (f"seed {'ab' * 32}!", "seed [hidden]!"),
        ("Failing row contains (x, roll 5 5).", "Failing row contains [hidden]"),
        ("Error: /accounts/password/reset/key/1-abc/", "Error: /accounts/password/reset/key/[hidden]/"),
        ("redis://:hunter2@host/0", "redis://:[hidden]@host/0"),
        ("postgres://me@club:hun@ter2@host/duelo", "postgres://me@club:[hidden]@host/duelo"),
        ("unix:///run/redis?password=hunter2&db=1", "unix:///run/redis?password=[hidden]&db=1"),
        ("one\nERROR two\x1b[0m", "one\n  ERROR two?[0m"),
    ],
)
def test_logs_hold_no_secrets_and_no_forged_lines(said, logged):
    assert Formatter().format(logging.makeLogRecord({"msg": said})).endswith(f": {logged}")
