"""A month is the date of its first day. When it begins and ends depends on the time zone."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo


def containing(moment: datetime, zone: tzinfo) -> date:
    return moment.astimezone(zone).date().replace(day=1)


def after(month: date) -> date:
    return (month + timedelta(days=31)).replace(day=1)


def before(month: date) -> date:
    return (month - timedelta(days=1)).replace(day=1)


def end_of(month: date, zone: tzinfo) -> datetime:
    return datetime.combine(after(month), time.min, zone)


def parse(text: str) -> date | None:
    """Parses YYYY-MM, and returns None for anything else."""
    with suppress(ValueError):
        return date.fromisoformat(f"{text}-01")
    return None
