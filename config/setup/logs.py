"""Keeps secrets out of the log. An error message may quote a database row, an address or a URL."""

import logging
import re

_SECRETS = [
    r"()\b[0-9a-fA-F]{64}\b",  # a seed
    r"(Failing row contains ).*",  # PostgreSQL would show a duel's hidden rounds
    r"(/accounts/(?:password/reset/key|confirm-email)/)[^/\s]+",
    r"(/mail/unsubscribe/(?:\?token=|%3Ftoken%3D))\w+",  # also as the page to come back to after logging in
    r"(/groups/join/)\w+",
    r"(?<!lobby)(/challenges/)\w+",  # a link's secret, but not the path of a template
    r"(://[^/:\s]*:)\S+(?=@)",  # the password in a URL, which may itself hold an @
    r"([?&](?:ssl_?)?password=)[^&\s]+",
    r"(session_key\)=\()\w+",
]


def redact(text: str) -> str:
    for secret in _SECRETS:
        text = re.sub(secret, r"\1[hidden]", text)
    return text


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        # Further lines are indented, so that text from a user cannot pose as another log record.
        lines = redact(super().format(record)).splitlines()
        return "\n  ".join("".join(letter if letter.isprintable() else "?" for letter in line) for line in lines)
