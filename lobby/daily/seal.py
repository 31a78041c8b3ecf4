"""Keeps a date's dice secret. A date is "sealed" for as long as somebody can still play a ranked card on it."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from duels.kinds import DiceAccess
from lobby.daily.dates import first_open_date, has_closed
from lobby.daily.models import Entry, State


def is_sealed(day: date) -> bool:
    """A closed date stays sealed while a card is running, which happens when an outage has extended its deadline."""
    return not has_closed(day) or Entry.objects.filter(day=day, state=State.RUNNING).exists()


def sealed_entries() -> QuerySet[Entry]:
    running = Entry.objects.filter(day=OuterRef("day"), state=State.RUNNING)
    return Entry.objects.filter(Q(day__gte=first_open_date()) | Q(Exists(running)))


def access_to_dice_of(day: date, viewer_id: int | None) -> DiceAccess:
    """While a date is sealed, only a player who has played all 13 boxes may see the other cards.

    Otherwise a spare account could roll once, give up, and see every round.
    """
    if not is_sealed(day):
        return DiceAccess.SEED
    has_a_full_card = viewer_id and Entry.objects.filter(day=day, player=viewer_id, state=State.FULL).exists()
    return DiceAccess.CARDS if has_a_full_card else DiceAccess.NONE
