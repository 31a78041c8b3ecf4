from typing import Any

from django.dispatch import receiver

from accounts.notices.inbox import lapse
from accounts.signals import account_erased
from duels.models import Duel
from duels.signals import duel_ended, seat_freed
from lobby import notices
from lobby.services import departures, invitations


@receiver(duel_ended)
def let_invitations_lapse(duel: Duel, **kwargs: Any) -> None:
    lapse(notices.INVITED, duel.pk)


seat_freed.connect(invitations.renew)
account_erased.connect(departures.remove_from_tables)
