"""The dates between which duels ended, as the API and `manage.py export` take them."""

from datetime import UTC, date, datetime, time

from django.db.models import Q


def parse_date(text: str) -> date:
    """Reads only YYYY-MM-DD. `fromisoformat` alone would also take other forms, such as a week's number."""
    if (day := date.fromisoformat(text)).isoformat() != text:
        raise ValueError("A date is written as YYYY-MM-DD.")
    return day


def ended_in(since: date | None, until: date | None) -> Q:
    """A filter for duels or results. Both dates are included, and are in UTC."""
    if since and until and since > until:
        raise ValueError("The period ends before it begins.")
    begins = Q(ended_at__gte=datetime.combine(since, time.min, UTC)) if since else Q()
    return begins & (Q(ended_at__lte=datetime.combine(until, time.max, UTC)) if until else Q())
