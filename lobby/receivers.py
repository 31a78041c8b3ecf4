from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.notices.inbox import lapse
from accounts.signals import account_erased
from duels.models import Duel
from duels.signals import duel_ended, seat_freed
from lobby import notices
from lobby.services import departures, invitations


@receiver(duel_ended)
def let_invitations_lapse(duel: Duel, **kwargs: Any) -> None:
    lapse(notices.INVITED, duel.pk)


@receiver(seat_freed)
def renew_invitations(duel: Duel, **kwargs: Any) -> None:
    invitations.renew(duel)


@receiver(account_erased)
def leave_every_table(player: User, **kwargs: Any) -> None:
    departures.remove_from_tables(player)
