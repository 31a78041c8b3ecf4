"""Who may know what of a date's dice."""

from datetime import date

from duels.kinds import Insight
from lobby.daily.dates import has_closed
from lobby.daily.models import FINISHED, Entry, State


def is_sealed(day: date) -> bool:
    """A card can run past the closing, if an outage has been given back to it."""
    return not has_closed(day) or Entry.objects.filter(day=day, state=State.RUNNING).exists()


def insight_into(day: date, viewer_id: int | None) -> Insight:
    if not is_sealed(day):
        return Insight.SEED
    has_finished = viewer_id and Entry.objects.filter(day=day, player=viewer_id, state__in=FINISHED).exists()
    return Insight.CARDS if has_finished else Insight.NONE
