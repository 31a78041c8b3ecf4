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
        # Translated as late as this, because services do not know the reader's language.
        return str(self._message) % self._values


def why_not(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Refusal | None:
    """Asks the check that guards an action, so that a page can show the reason in place of the button."""
    try:
        check(*args, **kwargs)
    except Refusal as refusal:
        return refusal
    return None
