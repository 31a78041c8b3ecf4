"""Line charts for `parts/chart.html`. Coordinates are strings, so that no locale gives them a decimal comma."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.formats import date_format
from django.utils.timezone import localtime


@dataclass(frozen=True)
class Chart:
    line: str  # the points of an SVG polyline, in a box of 100 by 100
    ticks: list[int]  # evenly spaced, from the top down


def chart(values: Sequence[float], from_zero: bool = False) -> Chart | None:
    if len(values) < 2:
        return None
    low, high = 0 if from_zero else min(values), max(values)
    step = next(step for step in (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 5000) if (high - low) / step <= 4)
    bottom = math.floor(low / step) * step
    top = max(math.ceil(high / step) * step, bottom + step)
    line = " ".join(
        f"{100 * index / (len(values) - 1):.2f},{100 * (top - value) / (top - bottom):.2f}"
        for index, value in enumerate(values)
    )
    return Chart(line, list(range(int(top), int(bottom) - 1, -int(step))))


def date_span(times: Sequence[datetime]) -> list[str]:
    """The labels for the two ends of a chart: dates, with the time if both are on the same day."""
    ends = [localtime(at) for at in (*times[:1], *times[-1:])]
    is_one_day = len({at.date() for at in ends}) == 1
    return [date_format(at, "SHORT_DATETIME_FORMAT" if is_one_day else "SHORT_DATE_FORMAT") for at in ends]
