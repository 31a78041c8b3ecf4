from django.utils.functional import Promise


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
