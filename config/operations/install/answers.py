"""Checks what the operator has typed. Each function returns the value as it is written, or raises CommandError."""

import re
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.core.validators import URLValidator, validate_email

LONGEST_TEXT = 200
_LABEL = r"(?!-)[a-z0-9-]{1,63}(?<!-)"
_HOST = re.compile(rf"localhost|(?=.{{,253}}$)(?:{_LABEL}\.)+(?=[a-z]){_LABEL}")


def domain(text: str) -> str:
    """The host, with its port if it has one. It may be typed as a browser shows it."""
    name, has_port, number = text.strip().lower().removeprefix("https://").removesuffix("/").partition(":")
    name = name.removesuffix(".")
    with suppress(UnicodeError):
        host = name.encode("idna").decode()
        # Python's codec would turn a few letters into others, such as ß into ss, and so name another domain.
        is_same = name.isascii() or host.encode().decode("idna") == name
        if is_same and _HOST.fullmatch(host) and (not has_port or re.fullmatch("[0-9]{1,5}", number)):
            return f"{host}:{port(int(number))}".removesuffix(":443") if has_port else host
    raise CommandError(f"{text!r} is not a domain. Give the site's name, like duelo.example.org, with no path.")


def port(number: int) -> int:
    if not 1 <= number <= 65535:
        raise CommandError(f"A port must be from 1 to 65535, not {number}.")
    return number


def own_port(number: int) -> int:
    if port(number) < 1024:
        raise CommandError(f"The service cannot listen on port {number}. Choose one from 1024 up.")
    return number


def contact(text: str) -> str:
    address = one_line(text, "The contact").removeprefix("mailto:")
    for validate in (validate_email, URLValidator(["https", "http"])):
        with suppress(ValidationError):
            validate(address)
            return address
    raise CommandError(
        f"{text!r} is not an e-mail or web address. Give one like ana@example.org or https://example.org/contact."
    )


def one_line(text: str, subject: str) -> str:
    if not (0 < len(text.strip()) <= LONGEST_TEXT and text.strip().isprintable()):
        raise CommandError(f"{subject} must be one line of 1 to {LONGEST_TEXT} printable characters.")
    return text.strip()


def plain_path(path: Path) -> Path:
    """A unit gives spaces, quotes, % and $ a meaning that differs from line to line, so they are refused."""
    if not re.fullmatch(r"/[\w./+@~-]*", str(path)):
        raise CommandError(f"The service cannot use {str(path)!r}. Choose a full path without spaces or symbols.")
    return path
