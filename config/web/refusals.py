from collections.abc import Callable
from typing import ParamSpec

from django.utils.functional import Promise

P = ParamSpec("P")


class Refusal(Exception):
    """Something that a player may not do. Nothing has changed, and the message tells them why."""

    def __init__(self, code: str, message: "str | Promise", **values: object) -> None:
        super().__init__(code)
        self.code = code
        self._message = message
        self._values = values

    def __str__(self) -> str:
        # The message is translated only here, because services do not know the reader's language.
        return str(self._message) % self._values


def why_not(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Refusal | None:
    """Runs a check and returns its refusal, if any, so that a page can show the reason in place of a button."""
    try:
        check(*args, **kwargs)
    except Refusal as refusal:
        return refusal
    return None
