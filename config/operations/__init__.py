"""What the operators' commands and probes do."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # the steps just done, and the steps in all
