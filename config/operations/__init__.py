"""What the operators' commands and probes do."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # the steps just done, and the steps in all


class CannotRestore(Exception):
    """The message says what is wrong with the backup, or which table or column of the operator's is in the way."""
