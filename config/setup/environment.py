"""All that an operator can set. docs/running/settings.md has the table; a wrong value stops the start with its name."""

import os
import re
from collections.abc import Callable
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any, TypeVar
from urllib.parse import parse_qs, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from redis import ConnectionPool, RedisError

T = TypeVar("T")
Networks = list[IPv4Network | IPv6Network]

NAMES: list[str] = []
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_ESCAPED = ", with any / ? # or @ in the password percent-encoded"


def _setting(name: str, parse: Callable[[str], T], default: T, expected: str = "") -> T:
    NAMES.append(name)
    text = os.environ.get(name, "").strip()
    try:
        return parse(text) if text else default
    except (ValueError, KeyError, ImproperlyConfigured):
        # The message leaves out the value, which may hold a password.
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def _url(text: str, *schemes: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in schemes or parts.port == 0:  # reading the port also checks it
        raise ValueError
    # An unescaped / ? or # has split the password, and later errors would print its parts as a host or a name.
    if "@" in "".join([parts.path, parts.fragment, *parse_qs(parts.query, keep_blank_values=True)]):
        raise ValueError
    return text


def _database(text: str) -> dict[str, Any]:
    database: dict[str, Any] = environ.Env.db_url_config(_url(text, "postgres", "postgresql"))
    if not database["NAME"]:
        raise ValueError
    return database | {"HOST": unquote(database["HOST"])}  # It may be the folder of a socket.


def _redis(text: str) -> str:
    parts = urlsplit(_url(text, "redis", "rediss", "unix"))
    if parts.scheme != "unix" and not (parts.hostname and re.fullmatch(r"/?\d*", parts.path)):
        raise ValueError
    try:
        ConnectionPool.from_url(text).make_connection()  # This checks the options, and does not connect.
    except (TypeError, RedisError):
        raise ValueError from None
    return text


def _public_url(text: str) -> str:
    url = _url(text, "http", "https").lower().removesuffix("/")
    if not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?", url):
        raise ValueError
    return url.removesuffix(":443" if url.startswith("https") else ":80")


def _mail_server(text: str) -> dict[str, Any]:
    server: dict[str, Any] = environ.Env.email_url_config(_url(text, *_MAIL_PORTS))
    if not server["EMAIL_HOST"]:
        raise ValueError
    return server | {"EMAIL_PORT": server["EMAIL_PORT"] or _MAIL_PORTS[urlsplit(text).scheme]}


def _matching(pattern: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError
        return text

    return parse


def _networks(text: str) -> Networks:
    return [ip_network(each.strip()) for each in text.split(",")]


def _switch(text: str) -> bool:
    return {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}[text.lower()]


def _count(text: str) -> int:
    return int(_matching(r"[1-9]\d{0,8}")(text))


def _log_level(text: str) -> str:
    return _matching("INFO|WARNING|ERROR")(text.upper())


_setting("DUELO_SETTINGS_FILE", str, "")  # `config.setup.settings_file` has read that file by now.
DATA_DIR = _setting("DUELO_DATA_DIR", str, "")
DATABASE: dict[str, Any] = _setting(
    "DATABASE_URL", _database, {}, f"like postgres://user:password@host:5432/name{_ESCAPED}"
)
REDIS_URL = _setting("REDIS_URL", _redis, "", f"like redis://:password@host:6379/0{_ESCAPED}")
PUBLIC_URL = _setting("DUELO_PUBLIC_URL", _public_url, "", "like https://duelo.example.org, with no path")
PROXIES: Networks = _setting("DUELO_PROXIES", _networks, [], "addresses or networks, like 127.0.0.1,10.0.0.0/8")
SECRET_KEY = _setting("DUELO_SECRET_KEY", _matching(".{50,}"), "", "at least 50 characters long")
SIGNUP_CODE = _setting("DUELO_SIGNUP_CODE", _matching(".{1,200}"), "", "one line of at most 200 characters")
OPERATOR = _setting("DUELO_OPERATOR", _matching(".{1,200}"), "", "one line of at most 200 characters")
CONTACT = _setting("DUELO_CONTACT", _matching(".{1,200}"), "", "one line of at most 200 characters")
MINIMUM_AGE = _setting("DUELO_MINIMUM_AGE", lambda text: int(_matching(r"[1-9]\d?")(text)), 14, "a number of years")
PAGES_DIR = _setting("DUELO_PAGES_DIR", str, "")
REQUIRE_SECOND_FACTOR = _setting("DUELO_REQUIRE_SECOND_FACTOR", _switch, False, "yes or no")
METRICS_TOKEN = _setting(
    "DUELO_METRICS_TOKEN", _matching("[!-~]{12,}"), "", "12 or more ASCII characters, without spaces"
)
MAIL_SERVER: dict[str, Any] = _setting(
    "DUELO_EMAIL_URL", _mail_server, {}, f"like smtp+tls://user:password@host:587{_ESCAPED}"
)
MAIL_FROM = _setting("DUELO_EMAIL_FROM", _matching(r".*[^@\s]@[^@\s]+"), "", "an e-mail address")
SOCKETS_PER_ADDRESS = _setting("DUELO_SOCKETS_PER_ADDRESS", _count, 2000, "a whole number above 0")
LOG_LEVEL = _setting("DUELO_LOG_LEVEL", _log_level, "WARNING", "INFO, WARNING or ERROR")

# Kubernetes sets DUELO_* variables for a service of that name, so only a likely typo is an error.
UNKNOWN = sorted(name for name in os.environ if name.startswith("DUELO_") and name not in NAMES)
for _name in UNKNOWN:
    if _meant := get_close_matches(_name, NAMES, 1, cutoff=0.8):
        raise ImproperlyConfigured(f"{_name} is not a setting. Did you mean {_meant[0]}?")
if MAIL_SERVER and not PUBLIC_URL:
    raise ImproperlyConfigured("DUELO_EMAIL_URL needs DUELO_PUBLIC_URL, for the links in the mail.")
