import logging
import re

import pytest

from config import environment
from config.logs import Formatter
from tests.support.players import PASSWORD
from tests.support.server import ROOT, manage

WRONG = [
    ("DATABASE_URL", "mysql://me:hunter2@db/duelo"),
    ("DATABASE_URL", "postgres://me:hunter2@db:port/duelo"),
    ("REDIS_URL", "localhost:6379"),
    ("DUELO_PUBLIC_URL", "https://example.org/duelo"),
    ("DUELO_PROXIES", "nginx"),
    ("DUELO_SECRET_KEY", "hunter2"),
    ("DUELO_REQUIRE_SECOND_FACTOR", "maybe"),
    ("DUELO_EMAIL_URL", "smtp://me:hunter2@127.0.0.1"),  # without a public URL
    ("DUELO_SOCKETS_PER_ADDRESS", "-1"),
    ("DUELO_LOG_LEVEL", "loud"),
    ("DUELO_PUBLIC_URI", "https://example.org"),
]


@pytest.mark.parametrize(("name", "value"), WRONG)
def test_a_wrong_setting_stops_the_start_with_its_name_and_without_its_value(name, value):
    done = manage("serve", **{name: value})
    assert (done.returncode, done.stderr.split()[0], done.stderr.count("\n")) == (1, name, 1)
    assert "hunter2" not in done.stderr


def test_the_docs_list_every_setting():
    listed = re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/operations.md").read_text(), re.M)
    assert sorted(listed) == sorted(environment.NAMES)


@pytest.mark.parametrize(("url", "code"), [("https://duelo.example.org", 0), ("", 1)])
def test_a_public_url_makes_the_deployment_check_clean(url, code):
    assert manage("check", "--deploy", "--fail-level", "WARNING", DUELO_PUBLIC_URL=url).returncode == code


@pytest.mark.parametrize(("code", "status"), [("", 200), ("dedos", 200), (" Dados", 302)])
def test_a_club_can_require_a_code(db, client, settings, code, status):
    settings.SIGNUP_CODE = "dados"
    form = {"username": "Socia", "password1": PASSWORD, "password2": PASSWORD, "code": code}
    assert client.post("/accounts/signup/", form).status_code == status


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        (f"seed {'ab' * 32}!", "seed [hidden]!"),
        ("Failing row contains (x, roll 5 5).", "Failing row contains [hidden]"),
        ("Error: /accounts/password/reset/key/1-abc/", "Error: /accounts/password/reset/key/[hidden]/"),
        ("redis://:hunter2@host/0", "redis://:[hidden]@host/0"),
        ("one\nERROR two\x1b[0m", "one\n  ERROR two?[0m"),
    ],
)
def test_logs_hold_no_secrets_and_no_forged_lines(said, logged):
    assert Formatter().format(logging.makeLogRecord({"msg": said})).endswith(f": {logged}")
