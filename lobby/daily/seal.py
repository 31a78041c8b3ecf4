"""Who may know what of a date's dice."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from duels.kinds import DiceAccess
from lobby.daily.dates import first_open_date, has_closed
from lobby.daily.models import Entry, State


def is_sealed(day: date) -> bool:
    """A card can run past the closing, if an outage has been given back to it."""
    return not has_closed(day) or Entry.objects.filter(day=day, state=State.RUNNING).exists()


def sealed_entries() -> QuerySet[Entry]:
    running = Entry.objects.filter(day=OuterRef("day"), state=State.RUNNING)
    return Entry.objects.filter(Q(day__gte=first_open_date()) | Q(Exists(running)))


def access_to_dice_of(day: date, viewer_id: int | None) -> DiceAccess:
    """Only a full card opens the others. Otherwise a spare account could roll once, give up, and see every round."""
    if not is_sealed(day):
        return DiceAccess.SEED
    has_a_full_card = viewer_id and Entry.objects.filter(day=day, player=viewer_id, state=State.FULL).exists()
    return DiceAccess.CARDS if has_a_full_card else DiceAccess.NONE
