"""When a date begins and closes. It begins at midnight in each player's time zone, and closes for all at once."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone

from django.utils.timezone import get_current_timezone, localdate, now

from duels.records.period import parse_date

ONE_DAY = timedelta(days=1)
FIRST_DATE = date(2020, 1, 1)  # as far back as practice goes
EARLIEST_ZONE = timezone(timedelta(hours=14))


def closes_at(day: date) -> datetime:
    """A date closes an hour after it has ended in the last time zone."""
    return datetime.combine(day + ONE_DAY, time(13), UTC)


def has_closed(day: date) -> bool:
    return now() >= closes_at(day)


def first_open_date() -> date:
    yesterday = localdate(timezone=UTC) - ONE_DAY
    return yesterday + ONE_DAY if has_closed(yesterday) else yesterday


def next_midnight() -> datetime:
    """The next midnight in the request's time zone. Where summer time skips midnight, it is the moment of the jump."""
    return datetime.combine(localdate() + ONE_DAY, time.min, get_current_timezone())


def parse(text: str) -> date | None:
    """Parse YYYY-MM-DD. Return None if the text is malformed, or the date is too old or has not begun anywhere."""
    with suppress(ValueError):
        day = parse_date(text)
        if FIRST_DATE <= day <= localdate(timezone=EARLIEST_ZONE):
            return day
    return None
